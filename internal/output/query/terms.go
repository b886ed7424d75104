package query

// This file encodes a row as design.Spec does, and gives its linear predictor under a draw.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// variable has the columns of a number, or else the place of a level, which is NULL for one that the fit never saw.
type variable struct {
	parts []string
	level string
}

// lacks is the SQL for whether any of an expression's cells is missing.
func (b *builder) lacks(e *formula.Expr) string {
	tests := []string{"1 = 0"}
	for _, name := range e.Columns() {
		if !e.Is("is.na") {
			tests = append(tests, b.cells[name].text+" IS NULL")
		}
	}
	return "(" + chain(tests[min(1, len(tests)-1):], " OR ") + ")"
}

func (b *builder) firstCell(e *formula.Expr) *cell {
	if names := e.Columns(); names != nil {
		return b.cells[names[0]]
	}
	return nil
}

// finite names an expression's value, which is NULL only where one of its cells is missing.
func (b *builder) finite(e *formula.Expr) string {
	x := b.evaluate(e)
	if e.Kind == formula.Column {
		return x
	}
	b.stopAt(b.fill("NOT $1 AND ($2 IS NULL OR abs($2) = #Inf)", b.lacks(e), x), e.String()+" is not a finite number", b.firstCell(e))
	return b.let("CASE WHEN NOT $1 AND abs($2) < #Inf THEN $2 END", b.lacks(e), x)
}

func (b *builder) variable(v *design.Variable) variable {
	source := v.Source()
	if v.Levels != nil {
		return variable{level: b.level(v, source)}
	}
	var x string
	if v.IsBare() {
		x = b.plain(b.cells[source.Name])
	} else {
		x = b.finite(source)
	}
	if v.Fill != nil {
		x = b.let("coalesce($1, $2)", x, b.number(*v.Fill))
	}
	switch {
	case v.Spline != nil:
		return variable{parts: b.spline(v.Spline, x)}
	case v.Polynomial != nil:
		return variable{parts: b.polynomial(v.Polynomial, x)}
	case v.Scaling != nil:
		x = b.let("$1", b.ranged(b.let("$1 - $2", x, b.number(v.Scaling.Center)), "/", b.constant(v.Scaling.Scale)))
	}
	return variable{parts: []string{x}}
}

// flushed is 0 in place of a number too small to matter, whose products could underflow.
func (b *builder) flushed(x string, least float64) string {
	if !b.strict {
		return x
	}
	return b.let("CASE WHEN abs($1) < $2 THEN 0 ELSE $1 END", x, b.number(least))
}

// negligible times any coefficient is lost in a linear predictor.
const negligible = 1e-100

func (b *builder) spline(s *basis.Spline, x string) (columns []string) {
	pieces, span := s.Pieces()
	var cases []string
	for i, knot := range s.Knots {
		cases = append(cases, b.fill("WHEN $1 < $2 THEN $3", x, b.number(knot), strconv.Itoa(i)))
	}
	piece := b.whole(b.fill("CASE $1 ELSE $2 END", strings.Join(cases, " "), strconv.Itoa(len(s.Knots))))
	t := b.flushed(b.let("$1 - $2", x, b.at(piece, slices.Concat(s.Knots[:1], s.Knots), -1)), 1e-30*span)
	t = b.let("$1 / $2", t, b.number(span))
	for j := range s.Width() {
		args := []string{t}
		for power := range 4 {
			var coefficients []float64
			for _, piece := range pieces {
				coefficients = append(coefficients, piece[j][power])
			}
			args = append(args, b.at(piece, coefficients, -1))
		}
		columns = append(columns, b.let("$2 + $1 * ($3 + $1 * ($4 + $1 * $5))", args...))
	}
	return columns
}

func (b *builder) polynomial(p *basis.Polynomial, x string) (columns []string) {
	var previous string
	current := b.constant(1)
	for k, center := range p.Centers {
		next := b.ranged(b.let("$1 - $2", x, b.number(center)), "*", current)
		if k > 0 && p.Norms != nil {
			next = b.fill("$1 - $2 * $3", next, b.number(p.Norms[k]/p.Norms[k-1]), previous)
		}
		previous, current = current, b.let("$1", next)
		if columns = append(columns, current); p.Norms != nil {
			columns[k] = b.let("$1", b.ranged(current, "*", b.constant(1/math.Sqrt(p.Norms[k+1]))))
		}
	}
	return columns
}

// place writes that of a level, where −1 stands for none.
func (b *builder) place(index int) string {
	if index < 0 {
		return b.number(math.NaN())
	}
	return b.number(float64(index))
}

// level also applies the rule for one that the fit never saw.
func (b *builder) level(v *design.Variable, source *formula.Expr) string {
	var found string
	switch {
	case v.IsBare():
		found = b.among(b.cells[source.Name], v.Levels, v.ByValue)
	case v.Intervals != nil:
		found = b.interval(v, b.finite(source))
	case v.Logical:
		found = b.let("CASE WHEN $1 = 0 THEN $2 ELSE $3 END", b.finite(source), b.place(v.LevelOf(table.NumberCell(0))), b.place(v.LevelOf(table.NumberCell(1))))
	default:
		found = b.amongValues(b.finite(source), v.Levels, asNumber)
	}
	if v.Other != "" {
		found = b.fill("coalesce($1, $2)", found, b.place(slices.Index(v.Levels, v.Other)))
	}
	level := b.let("CASE WHEN $1 THEN $2 ELSE $3 END", b.lacks(source), b.place(max(slices.Index(v.Levels, v.FillLevel), 0)), found)
	switch rule := b.spec.Unseen; {
	case rule == design.UnseenEmpty:
		b.empties = append(b.empties, level+" IS NULL")
	case rule == design.UnseenError || rule == design.UnseenAverage && !v.HasShares():
		b.stopAt(level+" IS NULL", v.Expr.String()+" has a level that the fit never saw", b.firstCell(source))
	}
	return level
}

// interval asks the variable itself about each break, and about the numbers on either side of it.
func (b *builder) interval(v *design.Variable, x string) string {
	labels := append([]string{""}, v.Intervals.Labels()...)
	levelAt := func(x float64) string { return b.place(v.LevelOf(table.Text{Text: labels[1+v.Intervals.Find(x)]})) }
	var cases []string
	for _, at := range v.Intervals.Breaks {
		below, on := levelAt(math.Nextafter(at, math.Inf(-1))), levelAt(at)
		if below == on {
			cases = append(cases, b.fill("WHEN $1 <= $2 THEN $3", x, b.number(at), on))
			continue
		}
		if cases = append(cases, b.fill("WHEN $1 < $2 THEN $3", x, b.number(at), below)); on != levelAt(math.Nextafter(at, math.Inf(1))) {
			cases = append(cases, b.fill("WHEN $1 = $2 THEN $3", x, b.number(at), on))
		}
	}
	return b.let("CASE $1 ELSE $2 END", strings.Join(cases, " "), levelAt(math.Inf(1)))
}

// product names that of a feature's numbers. It is 0 unless its levels meet the conditions.
func (b *builder) product(f design.Feature, variables []variable, conditions []string) string {
	product := ""
	for _, o := range f.Operands {
		switch parts := variables[o.Variable].parts; {
		case parts == nil:
		case product == "":
			product = parts[o.Part]
		default:
			product = b.let("$1", b.ranged(product, "*", parts[o.Part]))
		}
	}
	if product == "" {
		product = b.constant(1)
	} else {
		product = b.flushed(product, negligible)
	}
	if conditions == nil {
		return product
	}
	return b.let("CASE WHEN $1 THEN $2 ELSE #0 END", strings.Join(conditions, " AND "), product)
}

// feature names one column of the design. An unseen level counts as the baseline.
func (b *builder) feature(f design.Feature, variables []variable) string {
	var conditions []string
	for _, o := range f.Operands {
		if level := variables[o.Variable].level; level != "" {
			conditions = append(conditions, b.fill("coalesce($1, #0) = $2", level, strconv.Itoa(o.Level)))
		}
	}
	return b.product(f, variables, conditions)
}

// terms gives the SQL for each term's part of the linear predictor. One of many slopes is looked up, so that it costs as much as one.
func (b *builder) terms(variables []variable) (all []string) {
	for rest := b.spec.Features(); len(rest) > 0; rest = rest[rest[0].Width:] {
		f := rest[0]
		if f.Width == 1 {
			all = append(all, b.feature(f, variables)+" * "+b.drawn(b.coefficients[f.Index]))
			continue
		}
		var conditions, code []string
		stride := b.draws
		for _, o := range f.Operands {
			if level := variables[o.Variable].level; level != "" {
				beyond := b.fill("coalesce($1, #0) - $2", level, strconv.Itoa(o.Level))
				conditions, code = append(conditions, beyond+" >= 0"), append(code, b.fill("$1 * ($2)", strconv.Itoa(stride), beyond))
				stride *= len(b.spec.Variables[o.Variable].Levels) - o.Level
			}
		}
		start := b.whole(b.fill("CASE WHEN $1 THEN $2 ELSE #0 END", strings.Join(conditions, " AND "), strings.Join(code, " + ")))
		all = append(all, b.product(f, variables, conditions)+" * "+b.at(start+" + d.k", slices.Concat(b.coefficients[f.Index:][:f.Width]...), -1))
	}
	return all
}

// blend stands for a row with unseen levels by one at each combination of the fitted levels, as design.Blend does.
type blend struct {
	*builder
	variables []int
	// before[i] counts the combinations of the first i variables, up to one too many.
	before []string
	// lattice says that a row can have too many.
	lattice bool
}

func (b *builder) blend(variables []variable) blend {
	l, most := blend{builder: b, before: []string{b.constant(1)}}, 1
	for i := range b.spec.Variables {
		if v := &b.spec.Variables[i]; b.spec.Unseen == design.UnseenAverage && v.Levels != nil && v.Other == "" && v.HasShares() {
			count := b.fill("$1 * CASE WHEN $2 IS NULL THEN $3 ELSE 1 END", l.before[len(l.variables)], variables[i].level, strconv.Itoa(len(v.Levels)))
			l.before = append(l.before, b.let("CASE WHEN $1 > $2 THEN $2 + 1 ELSE $1 END", count, b.number(design.MostBlended)))
			l.variables, most = append(l.variables, i), min(most*len(v.Levels), design.MostBlended+1)
		}
	}
	l.lattice = most > design.MostBlended
	return l
}

func (l blend) count() string {
	return l.let("CASE WHEN $1 > $2 THEN $2 ELSE $1 END", l.before[len(l.variables)], l.number(design.MostBlended))
}

func (b *builder) modulo(x string, n int) string {
	return b.let("$1 - $2 * floor($1 / $2)", x, b.number(float64(n)))
}

// combination gives the variables of the kth, and the factors of its share.
func (l blend) combination(k string, own []variable) (variables []variable, share []string) {
	variables = slices.Clone(own)
	tooMany, quantile := l.fill("$1 > $2", l.before[len(l.variables)], l.number(design.MostBlended)), k
	for j, i := range l.variables {
		v, level := &l.spec.Variables[i], own[i].level
		chosen := l.modulo(l.let("CAST(floor($1 / $2) AS $3)", k, l.before[j], l.double), len(v.Levels))
		shares := floats.ScaleTo(make([]float64, len(v.Shares)), 1/floats.Sum(v.Shares), v.Shares)
		share = append(share, l.let("CASE WHEN $1 IS NULL AND NOT $2 THEN $3 ELSE #1 END", level, tooMany, l.pick(chosen, shares)))
		if l.lattice {
			var levels []float64
			for _, level := range l.spec.Lattice(i) {
				levels = append(levels, float64(level))
			}
			chosen = l.fill("CASE WHEN $1 THEN $2 ELSE $3 END", tooMany, l.pick(quantile, levels), chosen)
			quantile = l.let("CASE WHEN $1 IS NULL THEN $2 * $3 - $4 * floor($2 * $3 / $4) ELSE $2 END", level, quantile, l.number(design.LatticeStep), l.number(design.MostBlended))
		}
		variables[i].level = l.let("coalesce($1, $2)", level, chosen)
	}
	if l.lattice {
		share = append(share, l.let("CASE WHEN $1 THEN $2 ELSE #1 END", tooMany, l.number(1.0/design.MostBlended)))
	}
	return variables, share
}
