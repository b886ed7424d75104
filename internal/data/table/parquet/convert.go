package parquet

// This file gives each Parquet type the value that it has when the table is saved as CSV.

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gevreg/gevreg/internal/data/table"
)

// converter copies n values out of a page.
type converter func(data encoding.Values, n int) vector

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

const timestampLayout = "2006-01-02 15:04:05.999999999"

// converterFor returns no converter, but what the column is, if gevreg cannot use it.
func converterFor(column *parquet.Column) (convert converter, unread string) {
	if !column.Leaf() || column.Repeated() {
		return nil, "nested"
	}
	var logical format.LogicalTypeValue
	if annotation := column.Type().LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	switch t := logical.(type) {
	case *format.NullType:
		return func(_ encoding.Values, n int) vector { return vector{Texts: make([][]byte, n)} }, ""
	case *format.DecimalType:
		if t.Scale < 0 || t.Scale > 100 {
			return nil, "a decimal with an odd scale"
		}
		return func(data encoding.Values, n int) vector { return fromDecimals(data, n, int(t.Scale)) }, ""
	case *format.IntType:
		if !t.IsSigned {
			return fromUnsigned, ""
		}
	case *format.DateType:
		return fromTimes(24*time.Hour, time.DateOnly), ""
	case *format.TimeType:
		return fromTimes(t.Unit.Value.Duration(), "15:04:05.999999999"), ""
	case *format.TimestampType:
		return fromTimes(t.Unit.Value.Duration(), timestampLayout), ""
	case *format.UUIDType:
		return func(data encoding.Values, n int) vector { return vector{Texts: each(byteArrays(data, n), spellUUID)} }, ""
	}
	switch column.Type().Kind() {
	case parquet.Boolean:
		return fromBooleans, ""
	case parquet.Int32, parquet.Int64:
		return func(data encoding.Values, n int) vector { return fromScaled(integers(data, n), 0) }, ""
	case parquet.Int96:
		return func(data encoding.Values, n int) vector { return vector{Texts: each(data.Int96()[:n], spellInt96)} }, ""
	case parquet.Float:
		return func(data encoding.Values, n int) vector {
			return table.FloatVector(each(data.Float()[:n], table.Widen))
		}, ""
	case parquet.Double:
		return func(data encoding.Values, n int) vector { return table.FloatVector(slices.Clone(data.Double()[:n])) }, ""
	case parquet.ByteArray:
		return func(data encoding.Values, n int) vector {
			return vector{Texts: each(byteArrays(data, n), bytes.TrimSpace)}
		}, ""
	}
	return nil, "binary, an interval or a 16-bit float"
}

// declared says whether a column's type is that of text, of numbers or of moments in UTC.
func declared(column *parquet.Column) table.Kind {
	if !column.Leaf() {
		return ""
	}
	if annotation := column.Type().LogicalType(); annotation != nil {
		switch t := annotation.Value.(type) {
		case *format.TimestampType:
			if t.IsAdjustedToUTC {
				return table.Date
			}
			return ""
		case *format.DecimalType, *format.IntType:
			return table.Number
		case *format.DateType, *format.TimeType, *format.NullType:
			return ""
		}
	}
	switch column.Type().Kind() {
	case parquet.Float:
		return table.Single
	case parquet.Int32, parquet.Int64, parquet.Double:
		return table.Number
	case parquet.Int96:
		return table.Date
	case parquet.ByteArray:
		return table.Label
	}
	return ""
}

// integers may return the page's own memory.
func integers(data encoding.Values, n int) []int64 {
	if data.Kind() == encoding.Int64 {
		return data.Int64()[:n]
	}
	return each(data.Int32()[:n], func(v int32) int64 { return int64(v) })
}

func byteArrays(data encoding.Values, n int) [][]byte {
	if data.Kind() == encoding.FixedLenByteArray {
		content, size := data.FixedLenByteArray()
		return slices.Collect(slices.Chunk(bytes.Clone(content[:n*size]), size))
	}
	content, offsets := data.ByteArray()
	content = bytes.Clone(content)
	arrays := make([][]byte, n)
	for i := range arrays {
		arrays[i] = content[offsets[i]:offsets[i+1]]
	}
	return arrays
}

func fromBooleans(data encoding.Values, n int) vector {
	bits, texts, spelled := data.Boolean(), make([][]byte, n), [2][]byte{[]byte("false"), []byte("true")}
	for i := range texts {
		texts[i] = spelled[bits[i/8]>>(i%8)&1]
	}
	return vector{Texts: texts}
}

// fromScaled divides where both numbers are exact. It spells longer values, which keeps identifiers apart.
func fromScaled(unscaled []int64, scale int) vector {
	const tooLong = 1e15
	if scale >= len(powersOfTen) || len(unscaled) > 0 && (slices.Min(unscaled) <= -tooLong || slices.Max(unscaled) >= tooLong) {
		return vector{Texts: each(unscaled, func(v int64) []byte { return spellDecimal(big.NewInt(v), scale) })}
	}
	numbers := make([]float64, len(unscaled))
	for i, v := range unscaled {
		numbers[i] = float64(v) / powersOfTen[scale]
	}
	return vector{Numbers: numbers}
}

func fromUnsigned(data encoding.Values, n int) vector {
	if data.Kind() == encoding.Int32 {
		return vector{Numbers: each(data.Int32()[:n], func(v int32) float64 { return float64(uint32(v)) })}
	}
	if values := data.Int64()[:n]; n > 0 && slices.Min(values) < 0 {
		return vector{Texts: each(values, func(v int64) []byte { return strconv.AppendUint(nil, uint64(v), 10) })}
	}
	return fromScaled(integers(data, n), 0)
}

func fromDecimals(data encoding.Values, n, scale int) vector {
	if data.Kind() == encoding.Int32 || data.Kind() == encoding.Int64 {
		return fromScaled(integers(data, n), scale)
	}
	arrays, unscaled := byteArrays(data, n), make([]int64, n)
	for i, array := range arrays { // big-endian two's complement
		v := int64(int8(array[0]))
		for _, b := range array[1:] {
			if v != v<<8>>8 {
				return vector{Texts: each(arrays, func(array []byte) []byte { return spellDecimal(signed(array), scale) })}
			}
			v = v<<8 | int64(b)
		}
		unscaled[i] = v
	}
	return fromScaled(unscaled, scale)
}

func signed(array []byte) *big.Int {
	v := new(big.Int).SetBytes(array)
	if int8(array[0]) < 0 {
		v.Sub(v, new(big.Int).Lsh(big.NewInt(1), uint(8*len(array))))
	}
	return v
}

func spellDecimal(unscaled *big.Int, scale int) []byte {
	if scale == 0 {
		return unscaled.Append(nil, 10)
	}
	return []byte(new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale))
}

// fromTimes spells counts of a unit since 1970, in UTC.
func fromTimes(unit time.Duration, layout string) converter {
	return func(data encoding.Values, n int) vector {
		return vector{Texts: each(integers(data, n), func(count int64) []byte {
			if unit >= time.Second {
				return time.Unix(count*int64(unit/time.Second), 0).UTC().AppendFormat(nil, layout)
			}
			perSecond := int64(time.Second / unit)
			return time.Unix(count/perSecond, count%perSecond*int64(unit)).UTC().AppendFormat(nil, layout)
		})}
	}
}

// spellInt96 reads the timestamps of Hive and Spark: nanoseconds in the day, and then the Julian day.
func spellInt96(v deprecated.Int96) []byte {
	const julianDayOf1970 = 2_440_588
	return time.Unix((int64(v[2])-julianDayOf1970)*secondsInDay, int64(v[1])<<32|int64(v[0])).UTC().AppendFormat(nil, timestampLayout)
}

func spellUUID(id []byte) []byte {
	return bytes.Join(each([][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]}, func(group []byte) []byte { return hex.AppendEncode(nil, group) }), []byte("-"))
}
