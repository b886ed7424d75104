// Package seed derives every random choice of a run from the user's one seed.
package seed

import "math/rand/v2"

// Seed is the root of a tree of independent random streams.
type Seed uint64

// The purposes for which a Seed is branched. Their order fixes the results of a given --seed.
const (
	Dealing = iota
	Shards
	Chains
	Combining
	Simulating
	Subsampling
	Sketching
	Resampling
	Starting
	Foreseeing
)

// Branch returns the seed of one purpose, shard, chain or row. It is the
// index-th output of SplitMix64 (Steele, Lea and Flood 2014), started from a scrambled s.
func (s Seed) Branch(index int) Seed {
	return Seed(scramble(scramble(uint64(s)) + (uint64(index)+1)*0x9e3779b97f4a7c15))
}

// Rand returns a new generator.
func (s Seed) Rand() *rand.Rand { return rand.New(rand.NewPCG(uint64(s), scramble(uint64(s)))) }

// Uniform reads a branched seed as a number in (0, 1).
func (s Seed) Uniform() float64 { return (float64(s>>12) + 0.5) / (1 << 52) }

func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
