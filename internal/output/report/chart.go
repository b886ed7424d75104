package report

// This file lays out plots. Marks are SVG paths in a square that stretches to its box, and
// labels are HTML placed by percentage, so text keeps its size at any width.

import (
	"math"
	"strconv"
)

// axis maps values to percentages.
type axis struct {
	Label     string
	Ticks     []tick
	low, high float64
	log       bool
}

type tick struct {
	At    float64
	Label string
}

// linearAxis covers a range, with about four round ticks.
func linearAxis(label string, low, high float64, unit string) axis {
	if !(high > low) {
		pad := max(math.Abs(low)/100, 1e-9)
		low, high = low-pad, low+pad
	}
	a := axis{Label: label, low: low - (high-low)/40, high: high + (high-low)/40}
	rough := (high - low) / 5
	power := math.Floor(math.Log10(rough))
	step := math.Pow(10, power)
	for _, multiple := range []float64{1, 2, 5, 10} {
		if multiple*step >= rough {
			step *= multiple
			break
		}
	}
	first := math.Ceil(a.low / step)
	for k := 0.0; k < 12 && (first+k)*step <= a.high; k++ {
		a.mark((first+k)*step, tickLabel((first+k)*step, step)+unit)
	}
	return a
}

func tickLabel(v, step float64) string {
	switch size := math.Abs(v); {
	case size < step/2:
		return "0"
	case step < 1e-5 || size >= 1e12:
		return strconv.FormatFloat(v, 'g', 4, 64)
	case step >= 1e6:
		return tickLabel(v/1e6, step/1e6) + "M"
	case step >= 1e3:
		return tickLabel(v/1e3, step/1e3) + "k"
	}
	return strconv.FormatFloat(v, 'f', max(0, -int(math.Floor(math.Log10(step)+1e-9))), 64)
}

// logAxis has a tick at each power of ten, or at every few.
func logAxis(label string, low, high float64, unit string) axis {
	a := axis{Label: label, low: math.Log10(low) - 0.1, high: math.Log10(high) + 0.1, log: true}
	multiples := []float64{1}
	if a.high-a.low < 2.5 {
		multiples = []float64{1, 3}
	}
	for power := math.Floor(a.low); power <= a.high; power += math.Ceil((a.high - a.low) / 5) {
		for _, multiple := range multiples {
			if v := multiple * math.Pow(10, power); a.at(v) >= 0 && a.at(v) <= 100 {
				a.mark(v, tickLabel(v, v)+unit)
			}
		}
	}
	return a
}

func (a *axis) mark(v float64, label string) { a.Ticks = append(a.Ticks, tick{a.at(v), label}) }

// at is in hundredths of a percent. What lies far outside is brought nearer, and clipped when drawn.
func (a *axis) at(v float64) float64 {
	if a.log {
		v = math.Log10(v)
	}
	share := (v - a.low) / (a.high - a.low)
	if math.IsNaN(share) {
		share = -1
	}
	return math.Round(1e4*max(-1, min(share, 2))) / 100
}

// chart is one plot. A mark's class gives its style in page.css.
type chart struct {
	Title  string
	X, Y   axis
	Marks  []mark
	Legend []legendEntry
}

type mark struct{ Class, Path string }

type legendEntry struct{ Class, Label string }

func (c *chart) point(path []byte, command byte, x, y float64) []byte {
	path = strconv.AppendFloat(append(path, command), c.X.at(x), 'f', -1, 64)
	return strconv.AppendFloat(append(path, ' '), 100-c.Y.at(y), 'f', 2, 64)
}

func (c *chart) through(x, y []float64) (path []byte) {
	for i, command := 0, byte('M'); i < len(x); i, command = i+1, 'L' {
		path = c.point(path, command, x[i], y[i])
	}
	return path
}

// line also makes an entry in the legend, unless label is empty.
func (c *chart) line(class, label string, x, y []float64) {
	if c.Marks = append(c.Marks, mark{class, string(c.through(x, y))}); label != "" {
		c.Legend = append(c.Legend, legendEntry{class, label})
	}
}

func (c *chart) band(x, lower, upper []float64) {
	path := c.through(x, lower)
	for i := len(x) - 1; i >= 0; i-- {
		path = c.point(path, 'L', x[i], upper[i])
	}
	c.Marks = append(c.Marks, mark{"band", string(path) + "Z"})
}

// spans draws an upright stroke at each x. One of no length is a dot.
func (c *chart) spans(class string, x, lower, upper []float64) {
	var path []byte
	for i := range x {
		path = c.point(c.point(path, 'M', x[i], lower[i]), 'L', x[i], upper[i])
	}
	c.Marks = append(c.Marks, mark{class, string(path)})
}

// bar is an interval in a row of a table, in percentages of its cell.
type bar struct{ Lower, Mean, Upper, Zero float64 }

func (a *axis) bar(lower, mean, upper float64) *bar {
	return &bar{a.at(lower), a.at(mean), a.at(upper), a.at(0)}
}
