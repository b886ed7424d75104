package report

// This file prints how a table was understood.

import (
	"fmt"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/inspect"
)

// InspectionText writes a line for each column, and then the notes.
func InspectionText(d *inspect.Description) string {
	var out strings.Builder
	files, format := d.First, d.Format
	if d.Files > 1 {
		files, format = files+" and "+words.Count(d.Files-1, "other file"), format+" (the first file's)"
	}
	out.WriteString(wrap("Data    ", files) + wrap("Format  ", format) + wrap("Size    ", words.Count(d.Rows, "row")+", "+words.Count(len(d.Columns), "column")) + "\n")
	rows, values := [][]string{{"column", "type", "missing", "distinct"}}, []string{"values"}
	for _, c := range d.Columns {
		missing, distinct := words.Number(c.Missing), words.Number(c.Distinct)
		if c.Many {
			distinct = "over 1,000"
		} else if c.Type == inspect.Unread {
			missing, distinct = "", ""
		}
		rows, values = append(rows, []string{c.Name, c.Type, missing, distinct}), append(values, columnValues(c))
	}
	for i, line := range strings.Split(strings.TrimSuffix(Table(rows), "\n"), "\n") {
		out.WriteString(strings.TrimRight(line+"  "+values[i], " ") + "\n")
	}
	for i, note := range d.Notes {
		if i == 0 {
			out.WriteByte('\n')
		}
		out.WriteString(wrap("Note: ", note))
	}
	return out.String()
}

func columnValues(c inspect.Column) string {
	if c.Range != nil && (c.Many || c.Distinct > 2) {
		return table.FormatNumber(c.Range[0]) + " to " + table.FormatNumber(c.Range[1])
	}
	if c.Dates != nil {
		return strings.Join(c.Dates, " to ")
	}
	const width = 50
	var shown []string
	for _, v := range c.Commonest {
		if len(strings.Join(shown, ", ")) > width {
			break
		}
		value := words.Quote(v.Value)
		if _, plain := table.ParseNumber(v.Value); plain {
			value = v.Value
		}
		shown = append(shown, fmt.Sprintf("%s (%s)", value, words.Number(v.Rows)))
	}
	if len(shown) < c.Distinct {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
