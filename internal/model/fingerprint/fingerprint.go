// Package fingerprint hashes rows by their cells' values, so that the format of a table, the order
// of its rows and its splits do not matter. Saved fits rely on the hashes, which must never change.
// They guard against accidents, and not against forgery.
package fingerprint

// This file hashes rows, and adds the hashes up.

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/data/table"
)

// Hashes gives one for each of some rows. A number or a flag counts by its value, and not by its spelling.
func Hashes(columns []table.Column, rows int) []uint64 {
	hashes := make([]uint64, rows)
	for ; len(columns) > 0; columns = columns[1:] {
		if len(columns) >= 4 && !slices.ContainsFunc(columns[:4], func(c table.Column) bool { return c.Codes != nil || c.Missing > 0 }) {
			mixFour(hashes, columns[0].Numbers, columns[1].Numbers, columns[2].Numbers, columns[3].Numbers)
			columns = columns[3:]
			continue
		}
		column := columns[0]
		for row, v := range column.Numbers {
			hashes[row] = mix(hashes[row], ofNumber(v))
		}
		cells := make([]uint64, len(column.Texts))
		for code, text := range column.Texts {
			cells[code] = ofText(text)
		}
		for row, code := range column.Codes {
			hashes[row] = mix(hashes[row], cells[code])
		}
	}
	for row, h := range hashes {
		hashes[row] = mix(h, 0)
	}
	return hashes
}

// mixFour takes columns with no missing cell, and passes over the hashes only once.
func mixFour(hashes []uint64, a, b, c, d []float64) {
	a, b, c, d = a[:len(hashes)], b[:len(hashes)], c[:len(hashes)], d[:len(hashes)]
	for row, h := range hashes {
		hashes[row] = mix(mix(mix(mix(h, math.Float64bits(a[row]+0)), math.Float64bits(b[row]+0)), math.Float64bits(c[row]+0)), math.Float64bits(d[row]+0))
	}
}

const missingCell = math.MaxUint64

func ofNumber(v float64) uint64 {
	if math.IsNaN(v) {
		return missingCell
	}
	return math.Float64bits(v + 0) // −0 + 0 is 0
}

func ofText(text table.Text) uint64 {
	switch truth, isFlag := table.Truth(text); {
	case isFlag:
		return ofNumber(oneIf(truth))
	case text.IsNumber:
		return ofNumber(text.Number)
	case text.Text == "":
		return missingCell
	}
	h := fnv.New64a()
	_, _ = h.Write([]byte(text.Text)) // it never fails
	return h.Sum64()
}

// mix folds the halves of a 128-bit product, as wyhash does.
func mix(h, cell uint64) uint64 {
	high, low := bits.Mul64(h^cell^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	return high ^ low
}

// Sum is that of some rows' hashes, modulo 2⁶⁴. It is 0 for a fit that was saved with none.
type Sum uint64

func (s Sum) String() string { return fmt.Sprintf("%016x", uint64(s)) }

// MarshalText writes hexadecimal, since many readers of JSON would round the number.
func (s Sum) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reverses MarshalText.
func (s *Sum) UnmarshalText(text []byte) (err error) {
	*(*uint64)(s), err = strconv.ParseUint(string(text), 16, 64)
	return err
}

// Print describes some rows in bounded memory. The zero value is that of none.
type Print struct {
	Sum Sum `json:"fingerprint,omitzero"`
	// Least samples the rows with no event, and those with any. Events are rare, so more of theirs are kept.
	Least [2]Sample `json:"least_hashes,omitzero"`
}

// Of takes, and keeps, the hashes of rows with no event.
func Of(hashes []uint64) Print {
	var sum uint64
	for _, hash := range hashes {
		sum += hash
	}
	return Print{Sum(sum), [2]Sample{{hashes: hashes}}}
}

// Add takes a row's hash.
func (p *Print) Add(hash uint64, hasEvent bool) {
	sample := &p.Least[0]
	if hasEvent {
		sample = &p.Least[1]
	}
	p.Sum += Sum(hash)
	sample.hashes = append(sample.hashes, hash)
}

// Merge adds other rows, and lets go of the hashes that are not needed.
func (p *Print) Merge(other Print) {
	p.Sum += other.Sum
	for i := range p.Least {
		p.Least[i].merge(other.Least[i])
	}
}
