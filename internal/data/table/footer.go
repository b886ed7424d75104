package table

// This file finds the lines below a file's last row. The reader holds back the end of the file until they are known.

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// footerBytes is how much may follow a footer's first line.
func (o *Options) footerBytes() int {
	if o.Footer != nil && *o.Footer > 0 {
		return 1 << 20
	}
	return 16 << 10
}

// Usual is what a file's first rows are like. Its last lines are held against it.
type Usual struct {
	Numeric []bool `json:"numeric"`
	// Sums is each column's sum, or 0 if it has a negative number. Summed says that one of them has several terms.
	Sums   []float64 `json:"sums"`
	Summed bool      `json:"summed,omitempty"`
	// Labels are the cells that could label a total, but here are values.
	Labels []string `json:"labels,omitempty"`
	// Phrases says that a first cell holds a space, Remarks that one starts as a remark does, and Gaps that there are blank lines.
	Phrases bool `json:"phrases,omitempty"`
	Remarks bool `json:"remarks,omitempty"`
	Gaps    bool `json:"gaps,omitempty"`
}

// findUsual keeps to the first half of the rows, since the sample of a short file includes its footer.
func (d *dialect) findUsual(rows []sampled, marks anyMarks) Usual {
	const most = 100
	width := len(d.names)
	u := Usual{Numeric: make([]bool, width), Sums: make([]float64, width)}
	lead, terms, signed := make([]int, width), make([]int, width), make([]bool, width)
	for i, r := range rows[:min((len(rows)+1)/2, most)] {
		if len(r.cells) != width || r.isAside() {
			u.Gaps = u.Gaps || isRule(r.line)
			continue
		}
		u.Gaps = u.Gaps || i > 0 && r.start > rows[i-1].end
		for j, cell := range r.cells {
			v, ok := d.amount(cell)
			switch {
			case ok:
				lead[j], u.Sums[j], signed[j] = lead[j]+1, min(u.Sums[j]+v, math.MaxFloat64), signed[j] || v < 0
				if v > 0 {
					terms[j]++
				}
			case !marks.has(cell):
				if lead[j]--; !slices.Contains(u.Labels, cell) && summaryLabel.MatchString(cell) {
					u.Labels = append(u.Labels, cell)
				}
				if j == 0 {
					u.Phrases, u.Remarks = u.Phrases || strings.Contains(cell, " "), u.Remarks || remark.MatchString(cell)
				}
			}
		}
	}
	for j := range width {
		if u.Numeric[j] = lead[j] > 0; signed[j] {
			u.Sums[j] = 0
		}
		u.Summed = u.Summed || !signed[j] && terms[j] >= fewestTerms
	}
	return u
}

var (
	// rowCount is as psql, sqlcmd, SQL*Plus, MySQL, Db2, Beeline, pandas and Spark write it.
	rowCount = regexp.MustCompile(`(?i)^[\s"]*(?:[(\[]\d[\d,.]* (?:rows?|row\(s\)|records?|zeilen?|lignes?|filas?)(?: [\pL\d ]+)?[)\]]|` +
		`(?:\d[\d,.]*|no) (?:rows?|records?|(?:row|record)\(s\))(?: (?:selected|affected|returned|fetched|exported|in set)\.?(?: \(.*\))?)?|only showing top \d+ rows?)[\s",;|]*$`)
	remark = regexp.MustCompile(`(?i)^(?:(?:data )?(?:sources?|notes?|footnotes?|quelle|hinweis|fuente|fonte|bron|stand|(?:completion |elapsed )?time(?: taken)?|elapsed|(?:total |number of )?(?:rows|records)) ?:|` +
		`(?:report |last )?(?:generated|exported|created|downloaded|extracted|printed|prepared|updated)(?: ?:| (?:on|at|by|from)\b)|end of (?:report|file|data)|copyright\b|©|(?:#+|\*+|--|//) )`)
	proseWord = regexp.MustCompile(`^\pP*\pL{2,}\pP*$`)
)

func isRowCount(line []byte) bool {
	const longest = 200
	return len(line) < longest && bytes.IndexByte(line, ' ') >= 0 && rowCount.Match(line)
}

// closing is what is known of a file's end.
type closing struct {
	whole   bool  // the buffer holds the file from its start
	trimmed bool  // the buffer ends with the last row
	doubt   error // follows the rows that are certain
}

// lastLine is one of the records at the end of a file.
type lastLine struct {
	start    int // in the buffer
	number   int64
	text     []byte
	afterGap bool
	ended    bool // by a line end
}

// lastLines cuts the rest of the buffer. It returns none if a quote is left open.
func (f *textFile) lastLines() (lines []lastLine) {
	d, number, gap := f.dialect, f.lines+1, false
	for at := f.at; at < len(f.buffer); {
		end, open := d.recordEnd(f.buffer[at:])
		if open {
			return nil
		}
		ended := end >= 0
		if !ended {
			end = len(f.buffer) - at
		}
		text := d.trimRecord(f.buffer[at : at+end])
		blank := d.isBlank(text)
		if !blank && !bytes.Equal(bytes.TrimPrefix(text, byteOrderMark), d.header) {
			lines = append(lines, lastLine{at, number, text, gap && !d.usual.Gaps, ended})
		}
		at, number, gap = at+end+1, number+1+int64(bytes.Count(text, []byte{d.lineEnd})), blank
	}
	return lines
}

// suspects returns the first line from which on all could belong to a footer.
func (f *textFile) suspects(lines []lastLine) (from int) {
	d, marks := f.dialect, f.options.allMarks()
	for from = len(lines); from > 0; from-- {
		line := lines[from-1]
		cells, _ := d.splitCells(line.text)
		if line.afterGap = true; d.isRemark(line, cells, marks) || d.totalLabel(cells, marks) != "" {
			continue
		}
		if d.dwarfs(cells, lines[:from-1], marks) {
			from--
		}
		break
	}
	return from
}

// trimFooter takes the footer off the buffer, which holds the end of the file.
func (f *textFile) trimFooter() {
	f.trimmed = true
	lines := f.lastLines()
	from := len(lines)
	switch counted := f.options.Footer; {
	case counted == nil:
		from, f.doubt = f.firstOfFooter(lines)
	case *counted <= len(lines):
		from -= *counted
	case lines != nil:
		from, f.doubt = 0, inFile(f.name, notice.New(LongFooter, "a footer of %s is longer than the file, or than the limit of 1 MiB", words.Count(*counted, "line")))
	}
	if from == len(lines) {
		return
	}
	f.buffer = f.buffer[:lines[from].start]
	var texts []string
	for _, line := range lines[from:] {
		texts = append(texts, string(line.text))
	}
	if f.doubt == nil {
		f.part.skip(Skip{f.dialect.place(lines[from].number), texts})
	}
}

// firstOfFooter judges the suspects from the top. What follows a line of the footer is set apart from the rows, as by a gap.
func (f *textFile) firstOfFooter(lines []lastLine) (from int, err error) {
	d, marks := f.dialect, f.options.allMarks()
	from = f.suspects(lines)
	totalled := false
	var sums []columnSum // of the rows above from
	for i := from; i < len(lines); i++ {
		line := lines[i]
		cells, _ := d.splitCells(line.text)
		line.afterGap = line.afterGap || i > from
		if d.isRemark(line, cells, marks) {
			continue
		}
		label, verdict := d.totalLabel(cells, marks), aRow
		leads := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
		switch {
		case label != "" && (totalled || cells[leads] == label && d.misplaces(cells[:leads+1], marks)):
			verdict = aTotal
		case label != "" && (len(cells) == len(d.names) || line.ended || line.afterGap), d.dwarfs(cells, nil, marks):
			if sums == nil {
				sums = f.sumRows(len(lines) - from)
			}
			verdict = d.judgeTotal(cells, label, sums)
		}
		switch verdict {
		case aTotal:
			totalled = true
		case aRow:
			from, totalled = i+1, false
			d.addTo(sums, cells)
		case unknown:
			return i, notice.New(MaybeTotal, "%s may be a total or a row; remove it if it is a total", words.Quote(string(line.text))).At(d.place(line.number)).
				With(fmt.Sprint(len(lines)-i), fmt.Sprint(len(lines)-i-1))
		}
	}
	return from, nil
}

// isWord reports whether a cell is filled, and with no number.
func (d *dialect) isWord(cell string, marks anyMarks) bool {
	return !marks.has(cell) && !isDashes([]byte(cell)) && !isNumber(cell)
}

// misplaces reports whether there is a word in a column of numbers.
func (d *dialect) misplaces(cells []string, marks anyMarks) bool {
	for j, cell := range cells[:min(len(cells), len(d.names))] {
		if d.usual.Numeric[j] && d.isWord(cell, marks) {
			return true
		}
	}
	return false
}

// isRemark reports whether a line is a rule or prose, and can be neither a row nor the start of one that was cut off.
func (d *dialect) isRemark(line lastLine, cells []string, marks anyMarks) bool {
	u, ragged := d.usual, len(cells) != len(d.names)
	if isRowCount(line.text) || fence.Match(line.text) || isRule(line.text) && (ragged || len(cells) > 1) {
		return true
	}
	first, numbers := string(line.text), 0 // a bad quote leaves no cells
	if len(cells) > 0 && d.separator != spaces {
		first = cells[0]
	}
	for j, cell := range cells[:min(len(cells), len(d.names))] {
		if u.Numeric[j] && isNumber(cell) {
			numbers++
		}
	}
	if len(d.names) == 1 && !u.Numeric[0] || marks.has(first) {
		return false
	}
	bare := ragged || filled(cells) == 1
	if remark.MatchString(first) && !u.Remarks {
		return bare || d.misplaces(cells, marks)
	}
	fields := strings.Fields(first)
	prose := len(slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return !proseWord.MatchString(field) }))
	labelled := prose > 0 && strings.Contains(first+" ", ": ")
	switch {
	case d.separator == spaces: // then any row is a phrase
		return d.misplaces(cells, marks) && (ragged || numbers == 0) && (line.afterGap || u.Numeric[0] && d.isWord(fields[0], marks) && prose >= 2 && ragged)
	case u.Numeric[0] && labelled && strings.HasSuffix(first, ":"):
		return true
	case numbers > 0:
		return line.afterGap && ragged && (labelled || u.Numeric[0] && prose > 0)
	case len(d.names) == 1:
		return line.afterGap && (prose >= 2 || labelled)
	case u.Numeric[0]:
		return line.afterGap && prose > 0 && (bare || prose >= 2) || bare && (prose >= 2 || labelled || ragged && line.ended && prose == len(fields) && prose > 0)
	case ragged:
		return line.afterGap && (prose >= 2 || labelled) || line.ended && !u.Phrases && (prose >= 3 || labelled)
	}
	return line.afterGap && (bare && !u.Phrases || d.misplaces(cells, marks)) && (prose >= 3 || labelled)
}
