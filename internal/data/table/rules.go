package table

// This file knows what is drawn round a table: rules, boxes, code fences and Excel's sep= line.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	fence         = regexp.MustCompile("^\\s*(```+|~~~+) ?\\w*\\s*$")
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;\t|:^~ ])"?[,;\t]*\r?$`)
)

// skipOpening passes over the lines that the user counted or, failing those, over a fence and a sep= line,
// which it counts. It returns the separator that the file names, if any.
func skipOpening(text []byte, lineEnd byte, skip int) (rest []byte, separator string, opening int) {
	rest = text
	for n := 0; len(rest) > 0 && (skip == 0 || n < skip); n++ {
		line, after, _ := bytes.Cut(rest, []byte{lineEnd})
		switch named := separatorLine.FindSubmatch(line); {
		case named != nil:
			separator, opening = string(named[1]), opening+1
		case fence.Match(line):
			opening++
		case skip == 0 && (opening > 0 || len(bytes.TrimSpace(line)) > 0):
			return rest, separator, opening
		}
		rest = after
	}
	if skip > 0 {
		opening = 0
	}
	return rest, separator, opening
}

var inRules = func() (set [256]bool) {
	for _, c := range []byte("-=_+:|,; \t") {
		set[c] = true
	}
	return set
}()

// isDashes reports whether a line holds nothing but what rules are drawn with. A row fails in its first bytes.
func isDashes(line []byte) bool {
	for _, c := range line {
		if !inRules[c] {
			return false
		}
	}
	return true
}

// isRule asks for more than the one or two dashes that stand for a missing cell.
func isRule(line []byte) bool { return isDashes(line) && hasStroke(line) }

func hasStroke(line []byte) bool {
	return slices.ContainsFunc([]string{"---", "===", "___", "-+-"}, func(stroke string) bool { return bytes.Contains(line, []byte(stroke)) })
}

// cannotBeRow reports whether a line has the wrong number of cells.
func (d *dialect) cannotBeRow(line []byte) bool {
	cells, _ := d.splitCells(line)
	return len(cells) != len(d.names)
}

// pastRules returns the first record from the given one on that is no rule, or else the last.
func pastRules(records []sampled, from int) int {
	for from+1 < len(records) && isRule(records[from].line) {
		from++
	}
	return from
}

// underlines reports whether a record is a rule below the header. Markdown's can be short, and sqlcmd's are as long as the names.
func (d *dialect) underlines(r sampled) bool {
	fits := func(cell, name string) bool { return cell == strings.Repeat("-", utf8.RuneCountInString(name)) }
	markdown := d.boxed && len(d.asides) == 0 || d.separator == '|' && bytes.Contains(r.line, []byte(":-"))
	return isDashes(r.line) && (hasStroke(r.line) || markdown || slices.EqualFunc(r.cells, d.names, fits))
}

// unbox takes the pipes from the ends of a line. One that is cut off loses its last cell, and so cannot pass for whole.
func unbox(line []byte) (inside []byte, boxed bool) {
	inside, opens := bytes.CutPrefix(bytes.TrimSpace(line), []byte{'|'})
	last := bytes.LastIndexByte(inside, '|')
	if !opens || last < 0 {
		return inside, false
	}
	return inside[:last], last == len(inside)-1
}

// isBox reports whether the pipes at the ends of the first record are a box's sides, and not empty cells: a rule is next to it.
func (s syntax) isBox(records []sampled, first int) bool {
	_, boxed := unbox(records[first].line)
	return s.separator == '|' && boxed && slices.ContainsFunc(records[max(first-1, 0):min(first+2, len(records))], func(r sampled) bool { return isDashes(r.line) })
}
