package zipped

// This file spells a cell's value. A number keeps all its digits, whatever its format shows of them.

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gevreg/gevreg/internal/data/table"
)

// format is as much of a number format as changes what the number means.
type format struct {
	date, clock bool
	percent     bool
	// digits is the width to which zeros pad a code.
	digits int
}

// builtIn gives the formats that matter among those that a file names only by number (ECMA-376, part 1, 18.8.30).
func builtIn(id int) format {
	within := func(from, to int) bool { return id >= from && id <= to }
	return format{
		percent: within(9, 10) || within(67, 68),
		date:    within(14, 17) || id == 22 || within(27, 31) || within(34, 36) || within(50, 58) || within(71, 74) || id == 77 || id == 81,
		clock:   within(18, 22) || within(32, 33) || id == 45 || id == 47 || within(75, 78) || id == 80,
	}
}

var (
	// literal matches quoted and escaped text, padding, brackets (a colour, a locale or a condition), and words whose letters are no part of a date.
	literal = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|standaa?rd|e[-+]`)
	elapsed = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	padded  = regexp.MustCompile(`^0[0 -]*0$`)
)

// parseFormat goes by the first section, which is for positive numbers.
func parseFormat(code string) (f format) {
	code = strings.ToLower(code)
	bare, _, _ := strings.Cut(literal.ReplaceAllString(code, ""), ";")
	switch bare = strings.TrimSpace(bare); {
	case elapsed.MatchString(code): // a duration stays a number of days
	case padded.MatchString(bare):
		f.digits = strings.Count(bare, "0")
	case strings.Contains(bare, "%"):
		f.percent = true
	case strings.ContainsAny(bare, "0#?") && !strings.Contains(bare, "s.0"): // any letters are a unit
	default:
		f.clock = strings.ContainsAny(bare, "hs")
		f.date = strings.ContainsAny(bare, "yd") || strings.Contains(bare, "m") && !f.clock
	}
	return f
}

func formatsOf(f *excelize.File) (formats []format) {
	if f.Styles == nil || f.Styles.CellXfs == nil {
		return nil
	}
	own := map[int]format{}
	if f.Styles.NumFmts != nil {
		for _, n := range f.Styles.NumFmts.NumFmt {
			own[n.NumFmtID] = parseFormat(n.FormatCode)
		}
	}
	for _, style := range f.Styles.CellXfs.Xf {
		id := *cmp.Or(style.NumFmtID, new(0))
		found, isOwn := own[id]
		if !isOwn {
			found = builtIn(id)
		}
		formats = append(formats, found)
	}
	return formats
}

func (w *workbook) formatOf(c stored) format {
	if c.style < 0 || c.style >= len(w.formats) {
		return format{}
	}
	return w.formats[c.style]
}

func (c stored) isNumber() bool { return c.kind == "" || c.kind == "n" }

func (w *workbook) text(c stored) (string, error) {
	value := strings.TrimSpace(c.value)
	switch {
	case value == "":
		return "", nil
	case c.isNumber():
		return w.number(value, w.formatOf(c)), nil
	case c.kind == "b":
		return strconv.FormatBool(value == "1" || strings.EqualFold(value, "true")), nil
	case c.kind == "d":
		return isoMoment(value, w.formatOf(c)), nil
	case c.kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(w.texts) {
			return "", fmt.Errorf("the text of cell %s is absent", c.name())
		}
		return w.texts[i], nil
	}
	return oneLine(unescaped(value)), nil
}

// lastDay is 9999-12-31, the last that a spreadsheet shows.
const lastDay = 2958465

func (w *workbook) number(value string, f format) string {
	v, err := strconv.ParseFloat(value, 64)
	switch isWhole := strings.Trim(value, "0123456789") == ""; {
	case err != nil || math.IsNaN(v):
		return oneLine(value)
	case f.percent: // moving the point is exact, where 100 × 0.089 is not
		digits, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
		exponent, _ := strconv.Atoi(power)
		v, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(exponent+2), 64)
	case (f.date || f.clock) && v >= 0 && v < lastDay+1:
		return w.moment(v, f)
	case f.digits > 0 && v >= 0 && v == math.Trunc(v) && v < 1<<53:
		return fmt.Sprintf("%0*.0f", f.digits, v)
	case isWhole: // a key may have more digits than a float
		return value
	}
	return table.FormatNumber(v)
}

// moment spells a count of days, to the second.
func (w *workbook) moment(days float64, f format) string {
	const daySeconds = 24 * 60 * 60
	seconds := int64(math.Round(days * daySeconds))
	clock := time.Unix(seconds%daySeconds, 0).UTC().Format(time.TimeOnly)
	if hasDay := days >= 1 || f.date && w.from1904; !hasDay { // day 0 is a date only in the 1904 system
		return clock
	}
	day, _ := excelize.ExcelDateToTime(float64(seconds/daySeconds), w.from1904) // it fails only below 0
	if f.clock || seconds%daySeconds != 0 {
		return day.Format(time.DateOnly) + " " + clock
	}
	return day.Format(time.DateOnly)
}

// isoMoment respells the dates that strict workbooks keep as text.
func isoMoment(value string, f format) string {
	value = strings.TrimSpace(strings.Replace(strings.TrimSuffix(value, "Z"), "T", " ", 1))
	if whole, fraction, found := strings.Cut(value, "."); found && strings.Trim(fraction, "0") == "" {
		value = whole
	}
	if !f.clock {
		value = strings.TrimSuffix(value, " 00:00:00")
	}
	return oneLine(value)
}
