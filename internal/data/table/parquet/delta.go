package parquet

// This file decodes 32-bit integers in the encoding DELTA_BINARY_PACKED. DuckDB takes their differences in
// 64 bits, which can need 33. parquet-go v0.32.1 then returns wrong values, with no error. Decoding in 64
// bits and dropping the high half is right for every writer. The library lets no one replace a standard
// encoding, so such pages are relabelled, in memory, with a number that the format does not use.

import (
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"
)

const wideDeltaEncoding format.Encoding = 63

type wideDelta struct{ delta.BinaryPackedEncoding }

func init() { parquet.RegisterEncoding(&wideDelta{}) }

func (*wideDelta) Encoding() format.Encoding { return wideDeltaEncoding }

func (e *wideDelta) DecodeInt32(dst []int32, src []byte) ([]int32, error) {
	wide, err := e.DecodeInt64(nil, src)
	dst = dst[:0]
	for _, v := range wide {
		dst = append(dst, int32(v))
	}
	return dst, err
}

// relabelDeltas reports whether it changed any of a 32-bit column's pages.
func relabelDeltas(pages []page) (found bool) {
	for i := range pages {
		v1, v2 := &pages[i].header.DataPageHeader.V, &pages[i].header.DataPageHeaderV2.V
		for _, encoding := range []*format.Encoding{&v1.Encoding, &v2.Encoding} {
			if *encoding == format.DeltaBinaryPacked {
				*encoding, found = wideDeltaEncoding, true
			}
		}
	}
	return found
}
