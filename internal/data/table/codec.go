package table

// This file holds a block's binary form, in which it spills to disk and passes between jobs.
// Both ends are always of one release. Integers are varints, and cells little-endian:
//
//	block  = rows, count, run..., count, column..., CRC-32C
//	run    = start, number, line, split, file (flagged if it has rows, and no lines)
//	column = count, text..., then codes if the count is not 0, or else numbers
//	numbers = 32-bit length, then that many bytes from vec.PackDecimals or, if it is 0, each number in full
//	text   = spelling (flagged if a number follows)

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errDamaged = notice.New(Damaged, "a block of rows is cut off or damaged")
)

// AppendBinary never fails.
func (b *Block) AppendBinary(to []byte) ([]byte, error) {
	e := encoder(to)
	e.integers(int64(b.Rows), int64(len(b.Runs)))
	for _, r := range b.Runs {
		e.integers(int64(r.Start), r.Number, r.Line, int64(r.Split))
		e.text(r.File, r.IsRow)
	}
	e.integers(int64(len(b.Columns)))
	for _, c := range b.Columns {
		e.integers(int64(len(c.Texts)))
		for _, t := range c.Texts {
			if e.text(t.Text, t.IsNumber); t.IsNumber {
				e = binary.LittleEndian.AppendUint64(e, math.Float64bits(t.Number))
			}
		}
		if c.Codes == nil {
			e.numbers(c.Numbers)
		} else {
			e, _ = binary.Append(e, binary.LittleEndian, c.Codes) // the type has a fixed size
		}
	}
	return binary.LittleEndian.AppendUint32(e, crc32.Checksum(e[len(to):], castagnoli)), nil
}

type encoder []byte

func (e *encoder) integers(values ...int64) {
	for _, v := range values {
		*e = binary.AppendVarint(*e, v)
	}
}

func (e *encoder) numbers(values []float64) {
	const fewest = 8 // that are worth packing
	*e = append(*e, 0, 0, 0, 0)
	if start := len(*e); len(values) >= fewest {
		var packed bool
		if *e, packed = vec.PackDecimals(*e, values); packed {
			binary.LittleEndian.PutUint32((*e)[start-4:], uint32(len(*e)-start))
			return
		}
	}
	*e, _ = binary.Append(*e, binary.LittleEndian, values) // the type has a fixed size
}

// text puts a flag in the sign of the length.
func (e *encoder) text(text string, flag bool) {
	length := int64(len(text))
	if flag {
		length = ^length
	}
	*e = append(binary.AppendVarint(*e, length), text...)
}

// UnmarshalBinary gives only a block that is safe to index. It keeps no part of data.
func (b *Block) UnmarshalBinary(data []byte) error {
	end := len(data) - crc32.Size
	if end < 0 || crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return errDamaged
	}
	d := &decoder{rest: data[:end]}
	*b = Block{Rows: int(d.integer())}
	d.require(b.Rows > 0 && b.Rows <= math.MaxUint16)
	for left := d.integer(); left > 0 && !d.damaged; left-- {
		r := Run{Start: int(d.integer()), Number: d.integer(), Place: notice.Place{Line: d.integer(), Split: int(d.integer())}}
		r.File, r.IsRow = d.text()
		d.require(r.Start < b.Rows && (b.Runs == nil && r.Start == 0 || b.Runs != nil && r.Start > b.Runs[len(b.Runs)-1].Start))
		b.Runs = append(b.Runs, r)
	}
	for left := d.integer(); left > 0 && !d.damaged; left-- {
		b.Columns = append(b.Columns, d.column(b.Rows))
	}
	if d.damaged || b.Runs == nil || len(d.rest) > 0 {
		return errDamaged
	}
	return nil
}

// decoder takes nothing more once it is damaged.
type decoder struct {
	rest    []byte
	damaged bool
}

func (d *decoder) require(holds bool) { d.damaged = d.damaged || !holds }

func (d *decoder) take(n int64) (taken []byte) {
	if d.require(n >= 0 && n <= int64(len(d.rest))); !d.damaged {
		taken, d.rest = d.rest[:n], d.rest[n:]
	}
	return taken
}

func (d *decoder) integer() int64 {
	v, n := binary.Varint(d.rest)
	d.require(n > 0)
	d.take(int64(n))
	return v
}

func (d *decoder) text() (text string, flag bool) {
	length := d.integer()
	return string(d.take(max(length, ^length))), length < 0
}

func (d *decoder) column(rows int) (c Column) {
	for left := d.integer(); left > 0 && !d.damaged; left-- {
		var t Text
		if t.Text, t.IsNumber = d.text(); t.IsNumber {
			_, _ = binary.Decode(d.take(8), binary.LittleEndian, &t.Number) // take reports a shortfall
		}
		c.Texts = append(c.Texts, t)
	}
	if c.Texts != nil {
		cells := d.take(2 * int64(rows))
		c.Codes = make([]uint16, len(cells)/2)
		for i := range c.Codes {
			if c.Codes[i] = binary.LittleEndian.Uint16(cells[2*i:]); c.Codes[i] == 0 {
				c.Missing++
			}
			d.require(int(c.Codes[i]) < len(c.Texts))
		}
		return c
	}
	c.Numbers = d.numbers(rows)
	for _, v := range c.Numbers {
		if math.IsNaN(v) {
			c.Missing++
		}
	}
	return c
}

func (d *decoder) numbers(rows int) []float64 {
	var packed uint32
	if _, _ = binary.Decode(d.take(4), binary.LittleEndian, &packed); d.damaged { // take reports a shortfall
		return nil
	}
	numbers := NewNumbers(rows)
	if packed > 0 {
		d.require(vec.UnpackDecimals(numbers, d.take(int64(packed))))
	} else {
		_, _ = binary.Decode(d.take(8*int64(rows)), binary.LittleEndian, numbers)
	}
	return numbers
}
