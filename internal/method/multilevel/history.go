package multilevel

// This file keeps the effects' draws in bounded memory, and summarises them.

import (
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

// history holds one effect in every so many, at every so many sweeps. When it is full it drops every other draw.
type history struct {
	effects, stride int
	capacity        int // of each chain; even
	chains          []trace
}

type trace struct {
	every int
	draws [][]float32
	spare [][]float32
}

func newHistory(effects, stride, capacity, chains int) *history {
	h := &history{effects: (effects + stride - 1) / stride, stride: stride, capacity: max(capacity/chains/2, diagnose.FewestDraws) * 2}
	for range chains {
		h.chains = append(h.chains, trace{every: 1})
	}
	return h
}

// record is safe for different chains at once. Sweeps are counted from 0.
func (h *history) record(chain, sweep int, effects []float64) {
	t := &h.chains[chain]
	if sweep%t.every != 0 {
		return
	}
	if len(t.draws) == h.capacity {
		for i := range h.capacity / 2 {
			t.draws[i], t.spare = t.draws[2*i], append(t.spare, t.draws[2*i+1])
		}
		t.draws, t.every = t.draws[:h.capacity/2], 2*t.every
	}
	var draw []float32
	if last := len(t.spare) - 1; last >= 0 {
		draw, t.spare = t.spare[last], t.spare[:last]
	} else {
		draw = make([]float32, h.effects)
	}
	for i := range draw {
		draw[i] = float32(effects[i*h.stride])
	}
	t.draws = append(t.draws, draw)
}

func (h *history) length() int { return len(h.chains[0].draws) }

// together is how many effects are read at once: a cache line of each draw.
const together = 16

// summarise sets the summaries of the effects that it holds.
func (h *history) summarise(summaries []diagnose.Summary, env parallel.Env) error {
	const batch = 16 * together
	n := h.length()
	return env.For((h.effects+batch-1)/batch, func(part int) error {
		var summariser diagnose.Summariser
		size := n * len(h.chains)
		values, chains := make([]float64, together*size), make([][]float64, len(h.chains))
		for first := part * batch; first < min((part+1)*batch, h.effects); first += together {
			end := min(first+together, h.effects)
			for c, t := range h.chains {
				for i, draw := range t.draws {
					for e, v := range draw[first:end] {
						values[e*size+c*n+i] = float64(v)
					}
				}
			}
			for e := range end - first {
				for c := range chains {
					chains[c] = values[e*size+c*n:][:n]
				}
				summaries[(first+e)*h.stride] = summariser.Summarise(chains)
			}
		}
		return nil
	})
}

// thin returns up to most draws of one effect after another, evenly spaced, and their
// places among all the draws of chains of the given length. The stride must be 1.
func (h *history) thin(most, length int) (draws []float32, places []int) {
	var picked [][]float32
	n := h.length()
	all := n * len(h.chains)
	kept := min(most, all)
	for i := range kept {
		c, at := i*all/kept/n, i*all/kept%n
		picked, places = append(picked, h.chains[c].draws[at]), append(places, c*length+at*h.chains[c].every)
	}
	draws = make([]float32, kept*h.effects)
	for first := 0; first < h.effects; first += together {
		for i, draw := range picked {
			for e, v := range draw[first:min(first+together, h.effects)] {
				draws[(first+e)*kept+i] = v
			}
		}
	}
	return draws, places
}
