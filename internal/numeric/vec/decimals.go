package vec

// This file keeps short decimals in a few bytes each, and gives back the very same bits.

import (
	"encoding/binary"
	"math"
	"slices"
)

// Decimals is some numbers that are whole multiples of one power of ten. Each has a code: 0 for
// math.NaN, 1 for −0, and from 2 up for the multiples in order. Two codes share pairBytes bytes.
type Decimals struct {
	// A number times scale, plus offset, is 2⁵² plus its code, which thus lies in the low bits.
	scale, offset float64
	pairBytes     int
}

// spareCodeBytes follow the codes, so that any pair can be moved as 8 bytes.
const spareCodeBytes = 8

// AppendDecimals appends the codes of some numbers, unless they need over 32 bits each.
func AppendDecimals(packed []byte, t []float64) (_ []byte, d Decimals, ok bool) {
	low, high := Range(t)
	if low > high {
		low, high = 0, 0
	}
	for _, d.scale = range powersOfTen {
		least, most := math.RoundToEven(low*d.scale), math.RoundToEven(high*d.scale)
		if !(most-least+2 < 1<<32 && max(-least, most) < 1<<50) {
			break
		}
		for d.offset, d.pairBytes = 1<<52+2-least, 1; most-least+2 >= float64(uint64(1)<<(4*d.pairBytes)); {
			d.pairBytes++
		}
		size := (len(t)+1)/2*d.pairBytes + spareCodeBytes
		packed = slices.Grow(packed, size)
		codes := packed[len(packed):][:size]
		done := Active.narrow(codes, t, d.scale, d.offset, d.pairBytes)
		if done+narrow(codes[done/2*d.pairBytes:], t[done:], d.scale, d.offset, d.pairBytes) >= len(t) {
			return packed[:len(packed)+size], d, true
		}
	}
	return packed, Decimals{}, false
}

// Widen reverses AppendDecimals.
func (d Decimals) Widen(dst []float64, packed []byte) {
	whole := len(dst) &^ 3
	Active.widen(dst[:whole], packed[:whole/2*d.pairBytes+spareCodeBytes], d.scale, d.offset, d.pairBytes)
	widen(dst[whole:], packed[whole/2*d.pairBytes:], d.scale, d.offset, d.pairBytes)
}

// describedBytes hold a Decimals: its scale, its offset and its pairBytes.
const describedBytes = 17

// PackDecimals is AppendDecimals with the Decimals written after the codes.
func PackDecimals(to []byte, t []float64) ([]byte, bool) {
	to, d, ok := AppendDecimals(to, t)
	if !ok {
		return to, false
	}
	to = binary.LittleEndian.AppendUint64(to, math.Float64bits(d.scale))
	return append(binary.LittleEndian.AppendUint64(to, math.Float64bits(d.offset)), byte(d.pairBytes)), true
}

// UnpackDecimals reverses PackDecimals. It reports whether the bytes can be those of as many numbers.
func UnpackDecimals(dst []float64, packed []byte) bool {
	size := len(packed) - describedBytes
	if size < 0 {
		return false
	}
	number := func(at int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(packed[at:])) }
	d := Decimals{number(size), number(size + 8), int(packed[size+16])}
	if d.pairBytes < 1 || d.pairBytes > 8 || size != (len(dst)+1)/2*d.pairBytes+spareCodeBytes {
		return false
	}
	d.Widen(dst, packed[:size])
	return true
}

// narrow counts the numbers that it has coded. It stops at the pair that holds one with no code, and a kernel may stop a pair sooner.
func narrow(packed []byte, t []float64, scale, offset float64, pairBytes int) int {
	for i := 0; i < len(t); i += 2 {
		var pair uint64
		for k, v := range t[i:min(i+2, len(t))] {
			switch bits, whole := math.Float64bits(v), math.RoundToEven(v*scale); {
			case bits == math.Float64bits(math.NaN()):
			case bits == 1<<63:
				pair |= 1 << (4 * pairBytes * k)
			case whole/scale == v:
				pair |= math.Float64bits(whole+offset) & math.MaxUint32 << (4 * pairBytes * k)
			default:
				return i
			}
		}
		binary.LittleEndian.PutUint64(packed[i/2*pairBytes:], pair)
	}
	return len(t)
}

func widen(dst []float64, packed []byte, scale, offset float64, pairBytes int) {
	for i := range dst {
		switch code := binary.LittleEndian.Uint64(packed[i/2*pairBytes:]) >> (4 * pairBytes * (i % 2)) & (1<<(4*pairBytes) - 1); code {
		case 0:
			dst[i] = math.NaN()
		case 1:
			dst[i] = math.Copysign(0, -1)
		default:
			dst[i] = (float64(1<<52+code) - offset) / scale
		}
	}
}
