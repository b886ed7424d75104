package score

// This file writes predictions as CSV.

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/data/table"
)

// ownColumns names those that follow the kept ones.
func (p Predict) ownColumns() []string {
	names := []string{"p", "p_lower", "p_upper"}
	if p.Fit.Mixture != nil {
		names = append(names, "component")
	}
	for k := range p.Memberships {
		names = append(names, fmt.Sprint("p_component_", k+1))
	}
	names = append(names, "flags")
	for k := range p.Reasons {
		names = append(names, fmt.Sprint("reason_", k+1), fmt.Sprint("contribution_", k+1))
	}
	if p.Reasons > 0 {
		names = append(names, "contribution_rest", "eta_typical", "eta")
	}
	return names
}

func (p Predict) header() (text string) {
	for _, name := range p.Keep {
		text += p.csvCell(name) + ","
	}
	return text + strings.Join(p.ownColumns(), ",") + "\n"
}

func (p Predict) lines(kept []table.Column, found Predictions) []byte {
	text, names := make([]byte, 0, len(found.P)*(40+12*len(kept)+40*p.Reasons)), map[string]string{}
	for row := range found.P {
		for i := range kept {
			text = append(append(text, p.csvCell(cellText(&kept[i], row))...), ',')
		}
		text = p.appendProbability(text, found.P[row])
		text = p.appendProbability(append(text, ','), found.Lower[row])
		text = p.appendProbability(append(text, ','), found.Upper[row])
		if found.Component != nil {
			if text = append(text, ','); found.Component[row] > 0 {
				text = strconv.AppendInt(text, int64(found.Component[row]), 10)
			}
		}
		for _, values := range found.Memberships[:p.Memberships] {
			text = p.appendProbability(append(text, ','), values[row])
		}
		if text = append(text, ','); found.Flags[row] != "" {
			text = append(text, p.csvCell(found.Flags[row])...)
		}
		if p.Reasons > 0 {
			text = p.appendExplanation(text, found.Explanations[row], names)
		}
		text = append(text, '\n')
	}
	return text
}

// appendExplanation keeps the terms' cells in names. Its numbers are rounded to six decimals, unless they are Exact.
func (p Predict) appendExplanation(text []byte, e *Explanation, names map[string]string) []byte {
	if e == nil {
		return append(text, strings.Repeat(",", 2*p.Reasons+3)...)
	}
	number := func(v float64) {
		if !p.Exact {
			v = math.Round(v*1e6) / 1e6
		}
		text = strconv.AppendFloat(append(text, ','), v+0, 'f', -1, 64)
	}
	for _, r := range e.Reasons {
		if names[r.Term] == "" {
			names[r.Term] = p.csvCell(r.Term)
		}
		text = append(append(text, ','), names[r.Term]...)
		number(r.Contribution)
	}
	text = append(text, strings.Repeat(",", 2*(p.Reasons-len(e.Reasons)))...)
	number(e.Rest)
	number(e.Typical)
	number(e.Eta)
	return text
}

// appendProbability writes six digits, or more where six would round to 1, and nothing for NaN.
func (p Predict) appendProbability(text []byte, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return text
	case p.Exact:
		return strconv.AppendFloat(text, v, 'g', -1, 64)
	case v > 0.9999:
		return strconv.AppendFloat(text, v, 'g', 15, 64)
	}
	// The binary exponent times lg 2 gives the zeros after the point, or one fewer. Neither that nor the digits take a branch.
	zeros := min((1022-int(math.Float64bits(v)>>52&2047))*1233>>12, 15)
	if v*math.Pow10(6+zeros) < 1e5 {
		zeros++
	}
	// The product is off by under 1e-9, so only near a tie or a power of ten could it round otherwise than strconv does.
	scaled := v * math.Pow10(6+zeros)
	whole := int(scaled + 0.5)
	if !(scaled > 1e5 && scaled < 999_999 && math.Abs(scaled-float64(whole)) < 0.499999) {
		return strconv.AppendFloat(text, v, 'g', 6, 64)
	}
	pairs := uint64(whole/10_000|whole/100%100<<16) | uint64(whole%100)<<32
	tens := pairs * 103 >> 10 & 0x000f_000f_000f
	digits := tens | (pairs-10*tens)<<8 // one in each byte, and the first in the lowest
	count := (bits.Len64(digits) + 7) / 8
	if zeros < 4 {
		return appendDigits(appendDigits(text, ('.'^'0')<<8, 2+zeros), digits, count)
	}
	if text = appendDigits(text, digits, 1); count > 1 {
		text = appendDigits(append(text, '.'), digits>>8, count-1)
	}
	return append(text, 'e', '-', byte('0'+(zeros+1)/10), byte('0'+(zeros+1)%10))
}

func appendDigits(text []byte, digits uint64, count int) []byte {
	return binary.LittleEndian.AppendUint64(text, digits^0x3030_3030_3030_3030)[:len(text)+count]
}

// csvCell quotes a user's text where CSV needs it, and keeps a spreadsheet from running it.
func (p Predict) csvCell(text string) string {
	if !p.Exact {
		text = table.SafeCell(text)
	}
	if strings.ContainsAny(text, ",\";\t\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
