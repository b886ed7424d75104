package report

// This file writes a page, such as report.html: one file, with no script and nothing to fetch.

import (
	_ "embed"
	"html/template"
	"io"
	"regexp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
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
	Title string
	// Lead opens the verdict's box, which the Remarks follow.
	Lead []string
	notice.Remarks
	// Approximate and Alarmed colour the box as a warning and a failure do.
	Approximate, Alarmed bool
	Sections             []section
	Footer               string
}

// section shows whichever of its parts are set, in this order.
type section struct {
	Title, Text string
	Facts       []Fact
	Charts      []chart
	Tables      []pageTable
	After       string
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
	case len(p.Failures) > 0 || p.Alarmed:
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
		layout, err := template.New("page").Funcs(template.FuncMap{"public": words.Public, "wrappable": wrappable}).Parse(pageLayout)
		if err != nil {
			return err
		}
		return layout.Execute(w, p)
	}}
}

// joints finds a flag, or a plus sign with no space after it.
var joints = regexp.MustCompile(`\B--[a-z][a-z-]*|\+\b`)

// wrappable escapes a text, in which a line may then break between a formula's terms, and not within a flag.
func wrappable(text string) template.HTML {
	return template.HTML(joints.ReplaceAllStringFunc(template.HTMLEscapeString(words.Public(text)), func(joint string) string {
		if joint == "+" {
			return "+<wbr>"
		}
		return `<span class="flag">` + joint + "</span>"
	}))
}

const besideSummary = "Every estimate is in summary.csv, beside this page."

func dataSection(data fitted.Data, origin fitted.Origin, facts []Fact) section {
	if data.Paths != nil {
		facts = slices.Insert(facts, 1, Fact{"Table", words.List(data.Paths)})
	}
	return section{Title: "Data and model", Facts: append(facts, originFacts(data.Sum, origin.Command)...)}
}

// originFacts say what would make a result again. An early fit has no fingerprint, and the library no command.
func originFacts(sum fingerprint.Sum, command string) (facts []Fact) {
	if sum != 0 {
		facts = append(facts, Fact{"Fingerprint", sum.String() + ", of the values in the rows and columns used"})
	}
	if command != "" {
		facts = append(facts, Fact{"Command", command})
	}
	return append(facts, Fact{"Version", "gevreg " + version.String()})
}
