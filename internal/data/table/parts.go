package table

// This file gathers what the passes find in a table's parts: lines that are passed over, and how quotes are escaped.

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

var (
	aboveRows = []notice.Code{SkippedLines, BelowHeader, MaybeRow}
	// passedOver are the notes that are given for every part, and not only for the first.
	passedOver = append(slices.Clip(aboveRows), InnerRule, SkippedFooter)
)

// findings is safe for concurrent use. A second pass adds nothing to it.
type findings struct {
	mutex sync.Mutex
	notes map[notice.Code]map[string][]*notice.Notice // by file
	// escaped is a file with backslash escapes, and unsure a row of another that would read differently with them.
	escaped string
	unsure  notice.Place
	skips   []Skip // those that notes tell of
	lines   int64  // of a stretch that ends before its file does
}

// Skip is a footer or, with no Lines, a file's first rule between rows.
type Skip struct {
	Place notice.Place `json:"place"`
	Lines []string     `json:"lines,omitempty"`
}

func (s Skip) note() *notice.Notice {
	if s.Lines == nil {
		return notice.New(InnerRule, "Skipped rules between the rows of %s, the first on line %d.", s.Place.File, s.Place.Line)
	}
	return notice.New(SkippedFooter, "Skipped %s below the last row of %s, from line %d: %s.", words.Count(len(s.Lines), "line"), s.Place.File, s.Place.Line, words.QuoteAll(s.Lines))
}

// Found is what a pass over a split found. It survives JSON.
type Found struct {
	// Lines is 0 unless the split ends within a text file.
	Lines   int64            `json:"lines,omitempty"`
	Notes   []*notice.Notice `json:"notes,omitempty"`
	Skips   []Skip           `json:"skips,omitempty"`
	Escaped string           `json:"escaped,omitempty"`
	Unsure  notice.Place     `json:"unsure,omitzero"`
}

// Found is for a split.
func (t *Table) Found() Found {
	f := &t.findings
	f.mutex.Lock()
	defer f.mutex.Unlock()
	found := Found{Lines: f.lines, Skips: slices.Clone(f.skips), Escaped: f.escaped, Unsure: f.unsure}
	for _, input := range t.inputs {
		for _, code := range aboveRows {
			found.Notes = append(found.Notes, f.notes[code][input.Name]...)
		}
	}
	return found
}

// Learn takes what each split found, in order and with its places settled. It fails as a pass over the whole table would.
func (t *Table) Learn(found Found) error {
	f := &t.findings
	for notes := found.Notes; len(notes) > 0; {
		alike := 1
		for alike < len(notes) && notes[alike].Code == notes[0].Code && notes[alike].Place == notes[0].Place {
			alike++
		}
		(&part{f, Input{Name: notes[0].Place.File}}).note(notes[:alike]...)
		notes = notes[alike:]
	}
	for _, s := range found.Skips {
		(&part{f, Input{Name: s.Place.File}}).skip(s)
	}
	f.mutex.Lock()
	f.escaped = cmp.Or(f.escaped, found.Escaped)
	f.mutex.Unlock()
	return f.checkEscapes(found.Unsure)
}

// part is one file's way to the findings.
type part struct {
	*findings
	input Input
}

// of records what a file's first lines showed.
func (f *findings) of(input Input, d *dialect) *part {
	p := &part{f, input}
	for _, code := range aboveRows {
		p.note(slices.DeleteFunc(slices.Clone(d.assumed), func(n *notice.Notice) bool { return n.Code != code })...)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if d.backslash {
		f.escaped = cmp.Or(f.escaped, d.file)
	}
	return p
}

// note records notes of one code, unless the file has some of it.
func (p *part) note(notes ...*notice.Notice) (recorded bool) {
	if p == nil || len(notes) == 0 {
		return false
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	code, file := notes[0].Code, p.input.Name
	if p.notes == nil {
		p.notes = map[notice.Code]map[string][]*notice.Notice{}
	}
	if p.notes[code] == nil {
		p.notes[code] = map[string][]*notice.Notice{}
	}
	if p.notes[code][file] != nil {
		return false
	}
	for _, n := range notes {
		own := *n
		p.notes[code][file] = append(p.notes[code][file], own.At(notice.Place{File: file}))
	}
	return true
}

func (p *part) skip(s Skip) {
	if p.note(s.note()) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.skips = append(p.skips, s)
	}
}

func (f *findings) countLines(lines int64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.lines = lines
}

// follow has a file report to the table during a pass.
func (t *Table) follow(opened file, input Input) error {
	text, ok := opened.(*textFile)
	if !ok {
		return nil
	}
	text.part, text.watchEscapes = t.findings.of(input, text.dialect), text.dialect.unsure && t.files > 1
	return t.findings.checkEscapes(notice.Place{})
}

// Notes say what was assumed in reading the first file, and what has been passed over in any so far.
func (t *Table) Notes() []*notice.Notice {
	const shown = 3 // files, for each code
	t.findings.of(t.inputs[0], t.dialect)
	t.findings.mutex.Lock()
	defer t.findings.mutex.Unlock()
	var notes []*notice.Notice
	for _, code := range passedOver {
		byFile := t.findings.notes[code]
		files := slices.Sorted(maps.Keys(byFile))
		for _, file := range files[:min(len(files), shown)] {
			notes = append(notes, byFile[file]...)
		}
		if len(files) > shown {
			last := *notes[len(notes)-1]
			last.Text += " Likewise in " + words.Count(len(files)-shown, "more file") + ": " + words.List(files[shown:]) + "."
			notes[len(notes)-1] = &last
		}
	}
	return append(notes, slices.DeleteFunc(slices.Clone(t.dialect.assumed), func(n *notice.Notice) bool { return slices.Contains(passedOver, n.Code) })...)
}

// quotes is the rule for the whole table, if the user or any part has shown one.
func (t *Table) quotes() string {
	t.findings.mutex.Lock()
	defer t.findings.mutex.Unlock()
	if t.findings.escaped != "" {
		return QuotesBackslash
	}
	return cmp.Or(t.options.Quotes, t.options.firstQuotes)
}

// escapesQuote reports whether a quoted cell holds a quote.
func (r sampled) escapesQuote() bool {
	return bytes.Contains(r.line, []byte(`""`)) && slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, `"`) })
}

// escapesMatter reports whether a record has other cells under backslash escapes, as "a\\b" has.
func (s syntax) escapesMatter(line []byte) bool {
	if !bytes.Contains(line, []byte(`\\`)) {
		return false
	}
	plain, _ := s.splitCells(line)
	escaped, err := s.withQuotes(QuotesBackslash).splitCells(line)
	return err == nil && !slices.Equal(plain, escaped)
}

func (f *textFile) meetEscape() error {
	f.watchEscapes = false
	return f.part.checkEscapes(f.dialect.place(f.lines + 1))
}

// checkEscapes records a row that is unsure, if one is given, and fails once the table has both such a row and escapes.
func (f *findings) checkEscapes(unsure notice.Place) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.unsure = cmp.Or(f.unsure, unsure); f.escaped == "" || f.unsure.Line == 0 {
		return nil
	}
	return notice.New(MixedEscapes, `a quoted cell holds \\, which is one backslash if this part is written as %s is, with \" for a quote, and otherwise two`, f.escaped).At(f.unsure)
}
