package diagnose

// This file judges all the parameters of a sample together.

import (
	"math"

	"github.com/gevreg/gevreg/internal/base/parallel"
)

// Draws is indexed by chain, then draw, then parameter.
type Draws [][][]float64

// Parameter returns the chains of one parameter.
func (d Draws) Parameter(j int) [][]float64 {
	chains := make([][]float64, len(d))
	for c, chain := range d {
		chains[c] = make([]float64, len(chain))
		for i, draw := range chain {
			chains[c][i] = draw[j]
		}
	}
	return chains
}

// Map returns f of each draw.
func (d Draws) Map(f func(draw []float64) []float64) Draws {
	mapped := make(Draws, len(d))
	for c, chain := range d {
		mapped[c] = make([][]float64, len(chain))
		for i, draw := range chain {
			mapped[c][i] = f(draw)
		}
	}
	return mapped
}

// Summarise describes every parameter.
func (d Draws) Summarise(workers int) []Summary {
	summaries := make([]Summary, len(d[0][0]))
	shares := min(max(workers, 1), len(summaries))
	_ = parallel.For(shares, workers, func(share int) error { // no parameter fails
		var summariser Summariser
		for j := share * len(summaries) / shares; j < (share+1)*len(summaries)/shares; j++ {
			summaries[j] = summariser.Summarise(d.Parameter(j))
		}
		return nil
	})
	return summaries
}

// Mixing is the worst of each diagnostic over the parameters.
type Mixing struct {
	Rhat    float64 `json:"rhat"`
	ESSBulk float64 `json:"ess_bulk"`
	ESSTail float64 `json:"ess_tail"`
}

// Worst returns the largest R-hat and the smallest effective sample sizes.
func Worst(summaries []Summary) Mixing {
	m := Mixing{ESSBulk: math.Inf(1), ESSTail: math.Inf(1)}
	for _, s := range summaries {
		m = m.With(s)
	}
	return m
}

// With takes one more parameter into account.
func (m Mixing) With(s Summary) Mixing {
	return Mixing{max(m.Rhat, s.Rhat), min(m.ESSBulk, s.ESSBulk), min(m.ESSTail, s.ESSTail)}
}

// TailShare is the tail ESS asked for, as a share of the bulk ESS. At the default
// of 1,000 it is the 400 that Vehtari et al. give as the least.
const TailShare = 0.4

// Shortfall returns how many times as many draws would meet a bulk ESS of ess, its
// tail ESS and RhatLimit. It is at most 1 if they are met.
func (m Mixing) Shortfall(ess float64) float64 {
	return max(ess/m.ESSBulk, TailShare*ess/m.ESSTail, (m.Rhat-1)/(RhatLimit-1))
}
