package table

// This file tells a closing total from a last row. Where its looks do not settle that, the file is read again and added up.

import (
	"bytes"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
)

const totalWords = `(?:grand |sub-? ?|overall )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|total g[ée]n[ée]ral|total geral|totale(?: complessivo)?|(?:eind)?totaal|` +
	`somme|s[ou]mm?a|totalt|razem|celkem|toplam|итого|всего|合計|合计|总计|總計|総計|합계`

var (
	// totalName is a label that a real row seldom has. Those that summaryLabel adds are common as levels too.
	totalName    = regexp.MustCompile(`(?i)^[*_ ]*(?:` + totalWords + `)[*_: ]*$`)
	summaryLabel = regexp.MustCompile(`(?i)^[*_ ]*(?:(?:` + totalWords + `)(?: .{1,30})?|all|overall|average|avg|mean|mittelwert|durchschnitt|moyenne|count|median|min(?:imum)?|max(?:imum)?)[*_: ]*$`)
)

// fewestTerms is the fewest numbers whose sum says anything.
const fewestTerms = 3

// likelyMark is the decimal mark, or a point if that is unsettled.
func (d *dialect) likelyMark() byte {
	if d.decimal == unsettledMark {
		return '.'
	}
	return d.decimal
}

func (d *dialect) amount(cell string) (float64, bool) {
	return parseNumber([]byte(cell), d.likelyMark())
}

// decimals counts the digits after a number's decimal mark.
func (d *dialect) decimals(cell string) int {
	_, after, _ := strings.Cut(cell, string(d.likelyMark()))
	return len(after) - len(strings.TrimLeft(after, "0123456789"))
}

// totalLabel returns a word such as Total, if the cells hold no other, and it is no value of the first rows.
func (d *dialect) totalLabel(cells []string, marks anyMarks) (label string) {
	if d.separator == spaces && len(cells) > 1 && strings.EqualFold(cells[0], "grand") {
		cells = cells[1:]
	}
	for _, cell := range cells {
		if !d.isWord(cell, marks) {
			continue
		}
		if !summaryLabel.MatchString(cell) || slices.Contains(d.usual.Labels, cell) {
			return ""
		}
		label = cell
	}
	return label
}

// dwarfs reports whether a row could be one of sums: it has at most one word besides labels, and in the columns that are
// never negative, each of its numbers is at least the sum of the first rows, and that of the lines just above it.
func (d *dialect) dwarfs(cells []string, above []lastLine, marks anyMarks) bool {
	if len(cells) != len(d.names) || !d.usual.Summed {
		return false
	}
	const rounded = 0.999
	room, others := map[int]float64{}, 0
	for j, cell := range cells {
		v, ok := d.amount(cell)
		switch least := d.usual.Sums[j]; {
		case ok && least > 0 && v < rounded*least:
			return false
		case ok && least > 0:
			room[j] = v / rounded
		case d.isWord(cell, marks) && !summaryLabel.MatchString(cell):
			others++
		}
	}
	if len(room) == 0 || others > 1 {
		return false
	}
	for _, line := range slices.Backward(above) {
		row, _ := d.splitCells(line.text)
		for j, cell := range row {
			if _, summed := room[j]; summed {
				v, _ := d.amount(cell)
				if room[j] -= v; room[j] < 0 {
					return false
				}
			}
		}
	}
	return true
}

// columnSum adds up one column.
type columnSum struct {
	sum, largest             float64
	numbers, terms, decimals int // terms are the numbers that are not 0
	labels                   map[string]bool
}

// addTo does nothing if there are no sums.
func (d *dialect) addTo(sums []columnSum, cells []string) {
	for j, cell := range cells[:min(len(cells), len(sums))] {
		s := &sums[j]
		if v, ok := d.amount(cell); ok {
			s.sum, s.largest, s.numbers, s.decimals = s.sum+v, max(s.largest, math.Abs(v)), s.numbers+1, max(s.decimals, d.decimals(cell))
			if v != 0 {
				s.terms++
			}
		} else if _, sought := s.labels[cell]; sought {
			s.labels[cell] = true
		}
	}
}

// sumRows reads the file again, up to its last lines. It returns nil if that fails, as it must for a long pipe.
func (f *textFile) sumRows(footer int) []columnSum {
	input, options := f.part.input, f.options
	if f.whole {
		input = Input{Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.buffer)), nil }}
		options.Encoding, options.Sheet = "", "" // the buffer is plain text
	} else if input.Path == "" {
		return nil
	}
	options.Footer = &footer
	again, err := open(input, options)
	if err != nil {
		return nil
	}
	defer again.close()
	d, labels, lines := again.layout(), map[string]bool{}, f.lastLines()
	for _, line := range lines[len(lines)-footer:] {
		cells, _ := d.splitCells(line.text)
		for _, cell := range cells {
			labels[cell] = false
		}
	}
	d.wanted = make([]int, len(d.names)) // every cell
	sums := slices.Repeat([]columnSum{{labels: labels}}, len(d.names))
	for block := (&rawBlock{requests: len(d.names)}); ; *block = (rawBlock{requests: block.requests, text: block.text[:0]}) {
		if again.fill(block, 1) != nil {
			return nil
		}
		start := 0
		for _, end := range block.ends {
			cells, _ := d.splitCells(block.text[start:end]) // the parser reports a fault
			d.addTo(sums, cells)
			start = end
		}
		if block.rows() < BlockRows {
			return sums
		}
	}
}

type verdict int

const (
	unknown verdict = iota
	aRow
	aTotal
)

// judgeTotal holds a line's numbers against the sums and means of the rows above it.
func (d *dialect) judgeTotal(cells []string, label string, sums []columnSum) verdict {
	if sums == nil {
		if label != "" && !totalName.MatchString(label) && !d.dwarfs(cells, nil, nil) {
			return aRow
		}
		return unknown
	}
	// A number is large if it is the sum and no row comes near it, and exact if it is the sum or the mean to its decimals.
	var numbers, agreeing, large, exact int
	for j, cell := range cells[:min(len(cells), len(sums))] {
		v, ok := d.amount(cell)
		if !ok {
			continue
		}
		s, shown := sums[j], d.decimals(cell)
		rounding, drift := math.Pow10(-shown)/2+1e-9*math.Abs(v), 0.0
		if s.decimals > 0 { // a spreadsheet adds up the terms before it rounds them
			drift = math.Pow10(-s.decimals) * math.Sqrt(float64(s.terms))
		}
		isSum, isMean := math.Abs(v-s.sum) <= rounding+drift, math.Abs(v-s.sum/float64(s.numbers)) <= rounding
		if numbers++; isSum || isMean {
			agreeing++
		}
		switch {
		case s.terms < fewestTerms:
		case isSum && math.Abs(v) > s.largest:
			large++
		case (isSum || isMean) && shown > 0:
			exact++
		}
	}
	agrees, isLevel := agreeing == numbers, sums[0].labels[label]
	switch {
	case label != "" && !isLevel && (large > 0 || agrees && exact > 0):
		return aTotal
	case agrees && large > 0 && (large+exact > 1 || filled(cells) < len(cells)):
		return aTotal
	case large > 0, !isLevel && totalName.MatchString(label):
		return unknown
	}
	return aRow
}
