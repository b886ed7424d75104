package design

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// This file compiles a complete spec into the list of the design's columns.

// Feature is one column of the design, and so one slope: the product of its Operands.
type Feature struct {
	Name     string
	Operands []Operand
	// Term indexes the spec's Terms. A term's features are adjacent, and there are Width of them.
	Term, Width int
	// Index is its slope's place in θ. There the terms of one column come first, as
	// gevmodel's Columns, and the wider ones follow as its Factors.
	Index int

	indicator bool // it is only ever 0 or 1
}

// Operand is what a feature takes of one of the spec's Variables: the indicator of a
// Level, if the variable has Levels, or else its value, or one Part of its ns() or poly().
type Operand struct{ Variable, Level, Part int }

// Features lists the columns in the formula's order. Within a term the first variable's levels vary fastest.
// The list is shared, and must not be changed.
func (s *Spec) Features() []Feature { return s.features }

// UnmarshalJSON compiles the spec, unless it is a draft or damaged.
func (s *Spec) UnmarshalJSON(text []byte) error {
	type fields Spec
	err := json.Unmarshal(text, (*fields)(s))
	if err == nil && s.checkTerms() == nil {
		s.compile()
	}
	return err
}

// checkTerms refuses a stored spec that cannot be compiled.
func (s *Spec) checkTerms() error {
	if slices.ContainsFunc(s.Variables, func(v Variable) bool { return !v.valid() }) {
		return notice.New(DamagedModel, "a variable is incomplete")
	}
	for i := range s.Groups {
		g := &s.Groups[i]
		if err := s.slopes(g).checkTerms(); err != nil {
			return err
		}
		if len(g.By) == 0 || slices.Contains(g.By, nil) || !g.Intercept && len(g.Terms) == 0 {
			return notice.New(DamagedModel, "a group is incomplete")
		}
	}
	total := 0
	for _, term := range s.Terms {
		if len(term.Variables) == 0 || slices.Min(term.Variables) < 0 || slices.Max(term.Variables) >= len(s.Variables) || s.width(term) == 0 || !s.hasParts(term) {
			return notice.New(DamagedModel, "a term has no variable")
		}
		if total += s.width(term); total >= mostParameters {
			return notice.New(DamagedModel, "its slopes do not match its terms")
		}
	}
	return nil
}

func (s *Spec) compile() {
	for i := range s.Groups {
		own := s.slopes(&s.Groups[i])
		own.compile()
		s.Groups[i].features = own.features
	}
	narrow, wide := 1, 1
	for _, term := range s.Terms {
		if s.width(term) == 1 {
			wide++
		}
	}
	s.features = nil
	taken := map[string]bool{InterceptName: true, ShapeName: true}
	for t, term := range s.Terms {
		width, next := s.width(term), &wide
		if width == 1 {
			next = &narrow
		}
		for k := range width {
			f, parts, rest := Feature{Term: t, Width: width, Index: *next, indicator: true}, []string{}, k
			for place, i := range term.Variables {
				v, o := &s.Variables[i], Operand{Variable: i, Part: term.part(place)}
				if v.Levels == nil {
					parts, f.indicator = append(parts, v.partName(o.Part)), v.Expr.Is(isMissing)
				} else {
					count := len(v.Levels) - term.firstLevel(i)
					o.Level, rest = term.firstLevel(i)+rest%count, rest/count
					parts = append(parts, v.LevelName(v.Levels[o.Level]))
				}
				f.Operands = append(f.Operands, o)
			}
			for f.Name = joinProduct(parts); taken[f.Name]; {
				f.Name = "`" + f.Name + "`"
			}
			taken[f.Name], s.features = true, append(s.features, f)
			*next++
		}
	}
}

func joinProduct(parts []string) string { return strings.Join(parts, ":") }

// firstLevel is the first level of a variable that has a slope in the term.
func (t Term) firstLevel(variable int) int {
	if slices.Contains(t.WithBaseline, variable) {
		return 0
	}
	return 1
}

// width counts a term's columns. It saturates far above the limit on parameters.
func (s *Spec) width(t Term) int {
	width := 1
	for _, v := range t.Variables {
		if levels := s.Variables[v].Levels; levels != nil {
			width = min(width*(len(levels)-t.firstLevel(v)), 1<<20)
		}
	}
	return width
}

// Baselines names the baseline of each of the rows' Factors, or gives "" for one that is not a variable alone.
func (s *Spec) Baselines() (names []string) {
	for rest := s.features; len(rest) > 0; rest = rest[rest[0].Width:] {
		switch v := s.Variables[rest[0].Operands[0].Variable]; {
		case rest[0].Width == 1:
		case len(rest[0].Operands) == 1:
			names = append(names, v.LevelName(v.Levels[0]))
		default:
			names = append(names, "")
		}
	}
	return names
}
