package report

// This file writes report.html: one file, with no script and nothing to fetch.

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
)

var (
	//go:embed page.html
	pageLayout string
	//go:embed page.css
	pageStyle string
)

type page struct {
	Formula, Verdict          string
	Approximate               bool
	Failures, Warnings, Notes []string
	Sections                  []section
}

// section shows whichever of its parts are set, in this order.
type section struct {
	Title, Text string
	Facts       []Fact
	Charts      []chart
	Tables      []pageTable
}

// pageTable may have a column of bars, after the first.
type pageTable struct {
	// Folded, unless it is empty, is the line that stands for the table until it is opened.
	Folded string
	Header []string
	Rows   []pageRow
	Axis   *axis
}

type pageRow struct {
	Cells []string
	Bar   *bar
}

func plainTable(rows [][]string) pageTable {
	t := pageTable{Header: rows[0]}
	for _, cells := range rows[1:] {
		t.Rows = append(t.Rows, pageRow{Cells: cells})
	}
	return t
}

// Tone is the class of the verdict's box.
func (p page) Tone() string {
	switch {
	case len(p.Failures) > 0:
		return "failed"
	case len(p.Warnings) > 0 || p.Approximate:
		return "warned"
	}
	return "passed"
}

func (page) Style() template.CSS { return template.CSS(pageStyle) }

func (page) Version() string { return version.String() }

func (p page) file() store.File {
	p.Sections = slices.DeleteFunc(p.Sections, func(s section) bool { return s.Title == "" })
	return store.File{Name: fitfile.ReportFile, Write: func(w io.Writer) error {
		layout, err := template.New("page").Parse(pageLayout)
		if err != nil {
			return err
		}
		return layout.Execute(w, p)
	}}
}

func dataSection(data fitted.Data, facts []Fact) section {
	if data.Paths != nil {
		facts = slices.Insert(facts, 1, Fact{"Table", words.List(data.Paths)})
	}
	return section{Title: "Data and model", Facts: facts}
}
