package fingerprint

// This file estimates how many of one table's rows are also in another, from the least hashes of each (Broder 1997).

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// Sample holds the least of some hashes.
type Sample struct {
	hashes []uint64
	// above, unless it is 0, is a bound from which up hashes have been let go.
	above uint64
}

// A sample keeps sampleSize hashes, and enough copies of each to tell one and two rows from more.
const sampleSize, mostCopies = 1024, 3

func (s *Sample) merge(other Sample) {
	for _, h := range other.hashes {
		if s.above != 0 && h >= s.above {
			continue
		}
		if s.hashes = append(s.hashes, h); len(s.hashes) > 2*sampleSize {
			s.trim()
		}
	}
}

func (s *Sample) trim() {
	slices.Sort(s.hashes)
	kept := s.hashes[:0]
	for _, h := range s.hashes {
		if len(kept) < mostCopies || kept[len(kept)-mostCopies] != h {
			kept = append(kept, h)
		}
	}
	if s.hashes = kept; len(kept) >= sampleSize {
		s.hashes, s.above = kept[:sampleSize], kept[sampleSize-1]
	}
}

func (s Sample) trimmed() Sample {
	own := Sample{hashes: slices.Clone(s.hashes)}
	own.trim()
	return own
}

// Equal reports whether two samples keep the same hashes.
func (s Sample) Equal(other Sample) bool {
	return slices.Equal(s.trimmed().hashes, other.trimmed().hashes)
}

// MarshalText writes the hashes as base64.
func (s Sample) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, s.trimmed().hashes)
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText reverses MarshalText.
func (s *Sample) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errors.New("a list of hashes is cut off")
	}
	*s = Sample{hashes: make([]uint64, len(raw)/8)}
	_, err = binary.Decode(raw, binary.LittleEndian, s.hashes)
	return err
}

// copies counts each hash below a bound.
func (s Sample) copies(below uint64) map[uint64]int {
	counts := map[uint64]int{}
	for _, h := range s.hashes {
		if h < below {
			counts[h]++
		}
	}
	return counts
}

// Overlap estimates the share of the rows that are copies of a fit's. It is 0 unless that is beyond doubt.
//
// Rows of a few short columns are often equal by chance. If n₁ of the fitted patterns occur once and n₂ twice, a fresh
// row is new with odds of n₁, against 2n₂ that it equals one which occurs once (Good 1953). Only the surplus counts.
func (p Print) Overlap(fitted Print) float64 {
	var once, twice, matched, unmatched float64
	var rows, copied float64 // estimates for the whole table, as each sample is its own share of it
	ample := true
	for i := range p.Least {
		ours, theirs, below := p.Least[i].trimmed(), fitted.Least[i].trimmed(), uint64(math.MaxUint64)
		for _, bound := range []uint64{ours.above, theirs.above} {
			if bound != 0 {
				below = min(below, bound)
			}
		}
		known := theirs.copies(below)
		for _, n := range known {
			once, twice = once+oneIf(n == 1), twice+oneIf(n == 2)
		}
		sampled, inflation := ours.copies(below), math.MaxUint64/float64(below)
		for h := range sampled {
			matched, unmatched = matched+oneIf(known[h] == 1), unmatched+oneIf(known[h] == 0)
			copied, rows = copied+inflation*oneIf(known[h] == 1), rows+inflation*oneIf(known[h] <= 1)
		}
		ample = ample && (len(sampled) >= ampleSample || len(sampled) == len(ours.hashes))
	}
	const leastMatched, mostChance, errorsApart = 5, 0.5, 4
	n, chance := matched+unmatched, (2*twice+1)/(once+2*twice+2)
	variance := chance * (1 - chance) * (1/n + 2/(once+2*twice+2))
	if matched < leastMatched || chance >= mostChance || matched/n-chance < errorsApart*math.Sqrt(variance) {
		return 0
	}
	if !ample {
		copied, rows = matched, n
	}
	return max(copied/rows-chance, 0) / (1 - chance)
}

// ampleSample is enough of an outcome's rows to stand for them all.
const ampleSample = 50

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
