package fitfile

// This file writes the group-level effects: levels.csv for people, and levels.bin, which holds all of them.
// docs/groups.md gives its layout.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

const (
	levelsTable = "levels.csv"
	levelsFile  = "levels.bin"
)

func writeLevelsTable(w io.Writer, f *fitted.Fit) error {
	out := csv.NewWriter(w)
	_ = out.Write(append(slices.Clone(summaryHeader), "rows", "events")) // it keeps its first error
	for g, levels := range f.Pooling.Groups {
		group := &f.Model.Spec.Groups[g]
		for k, coefficient := range group.Coefficients() {
			for level, key := range levels.Keys {
				_ = out.Write(append(summaryRow(group.EffectName(coefficient, key), levels.Summary[k][level]), strconv.FormatInt(levels.Rows[level], 10), table.FormatNumber(levels.Events[level])))
			}
		}
	}
	out.Flush()
	return out.Error()
}

// writeNumbers writes a part at a time, as package binary would copy the whole.
func writeNumbers[T any](w io.Writer, values []T) error {
	for part := range slices.Chunk(values, 1<<14) {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

func writeLevels(w io.Writer, pooling *fitted.Pooling) (err error) {
	for _, levels := range pooling.Groups {
		var lengths []uint32
		var keys []byte
		for _, key := range levels.Keys {
			lengths, keys = append(lengths, uint32(len(key))), append(keys, key...)
		}
		err = cmp.Or(err, writeNumbers(w, lengths), writeNumbers(w, keys), writeNumbers(w, levels.Rows), writeNumbers(w, levels.Events))
		for k := range levels.Summary {
			err = cmp.Or(err, writeNumbers(w, levels.Summary[k]), writeNumbers(w, levels.Draws[k]))
		}
	}
	return err
}

// levelsChecksum ties the file to the model.json that was saved with it.
func levelsChecksum(pooling *fitted.Pooling) uint32 {
	sum := crc32.NewIEEE()
	_ = writeLevels(sum, pooling) // a hash takes everything
	return sum.Sum32()
}

var errOtherLevels = errors.New("it does not hold the effects that " + modelFile + " describes")

// readNumbers gives nil, and empties the reader, if that has too few.
func readNumbers[T any](r *bytes.Buffer, count int) []T {
	var one T
	if count < 0 || count > r.Len()/binary.Size(one) {
		r.Reset()
		return nil
	}
	values := make([]T, count)
	for part := range slices.Chunk(values, 1<<14) {
		_ = binary.Read(r, binary.LittleEndian, part) // there are enough
	}
	return values
}

func readLevels(content []byte, stored *storedFit) error {
	pooling, groups, d := stored.Pooling, stored.Model.Spec.Groups, stored.Diagnostics
	if pooling == nil || len(pooling.Groups) != len(groups) || crc32.ChecksumIEEE(content) != stored.LevelsChecksum ||
		len(pooling.Kept) == 0 || slices.Min(pooling.Kept) < 0 || slices.Max(pooling.Kept) >= d.Chains*d.DrawsPerChain {
		return errOtherLevels
	}
	r := bytes.NewBuffer(content)
	for g := range pooling.Groups {
		levels := &pooling.Groups[g]
		for _, length := range readNumbers[uint32](r, levels.Count) {
			levels.Keys = append(levels.Keys, string(r.Next(int(length))))
		}
		levels.Rows, levels.Events = readNumbers[int64](r, levels.Count), readNumbers[float64](r, levels.Count)
		for range groups[g].Coefficients() {
			summary, draws := readNumbers[diagnose.Summary](r, levels.Count), readNumbers[float32](r, levels.Count*len(pooling.Kept))
			if levels.Summary, levels.Draws = append(levels.Summary, summary), append(levels.Draws, draws); len(draws) == 0 {
				return errOtherLevels
			}
		}
		if len(levels.PriorSDs) != len(levels.Draws) {
			return errOtherLevels
		}
	}
	if r.Len() > 0 {
		return errOtherLevels
	}
	return nil
}
