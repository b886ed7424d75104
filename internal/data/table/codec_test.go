package table

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func encodedBlock(t testing.TB) (*Block, []byte) {
	t.Helper()
	opened, err := Open(inputs("x,town,none\n1.5,Oslo,\n\nNA,007,\n", "x,town,none\n-0,,\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	block := collect(t, opened, Request{Name: "x"}, Request{Name: "town"}, Request{Name: "none", AsText: true})[0]
	block.Runs[1].IsRow, block.Runs[2].Split = true, 3
	data, _ := block.AppendBinary([]byte("before"))
	return block, data[len("before"):]
}

func TestBlockSurvivesItsBinaryForm(t *testing.T) {
	t.Parallel()
	want, data := encodedBlock(t)
	got := &Block{}
	if err := got.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 1
		if got.UnmarshalBinary(data[:i]) == nil || got.UnmarshalBinary(changed) == nil {
			t.Errorf("damage at byte %d passes", i)
		}
	}
}

// FuzzBlock mends the checksum, so that the damage reaches the decoder.
func FuzzBlock(f *testing.F) {
	_, data := encodedBlock(f)
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(_ *testing.T, data []byte) {
		var block Block
		if block.UnmarshalBinary(binary.LittleEndian.AppendUint32(slices.Clip(data), crc32.Checksum(data, castagnoli))) == nil {
			block.Take([]int{block.Rows - 1, 0}).Place(0)
			spelled(&block)
		}
	})
}
