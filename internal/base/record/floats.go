package record

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
)

// Floats is written as base64 of its little-endian bits, since JSON has neither NaN nor infinity.
type Floats []float64

// MarshalJSON keeps nil apart from empty.
func (f Floats) MarshalJSON() ([]byte, error) {
	if f == nil {
		return []byte("null"), nil
	}
	raw := make([]byte, 0, 8*len(f))
	for _, v := range f {
		raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(v))
	}
	return append(base64.StdEncoding.AppendEncode([]byte{'"'}, raw), '"'), nil
}

// UnmarshalJSON reverses MarshalJSON.
func (f *Floats) UnmarshalJSON(text []byte) error {
	var raw []byte
	if err := json.Unmarshal(text, &raw); err != nil || raw == nil {
		return err
	}
	if len(raw)%8 != 0 {
		return errors.New("a list of numbers is cut off")
	}
	*f = make(Floats, len(raw)/8)
	for i := range *f {
		(*f)[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
	}
	return nil
}

// Singles is Floats, at half the size.
type Singles []float32

// MarshalText gives the base64.
func (s Singles) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []float32(s))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText reverses MarshalText.
func (s *Singles) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err == nil {
		*s = make(Singles, len(raw)/4)
		_, err = binary.Decode(raw, binary.LittleEndian, []float32(*s))
	}
	return err
}
