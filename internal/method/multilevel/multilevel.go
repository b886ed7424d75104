// Package multilevel samples a regression with group-level effects. It knows nothing of files or formulas.
//
// A sweep is one Hamiltonian path through all the parameters, in coordinates that make them nearly independent
// standard normals, and then Gibbs moves that leave the likelihood as it is. docs/groups.md gives the reasons.
package multilevel

// This file holds the problem, the settings and the result.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Problem is a model of fixed effects, and the terms that add to its predictor or, under GEV, to its log hazard.
type Problem struct {
	Config gevmodel.Config
	Rows   []*gevmodel.Rows
	Terms  []Term
}

// Term gives each of its levels one effect for each coefficient. A level's effects are normal with
// mean 0, and their correlations are LKJ(1). Rows are counted through all the batches, in order.
type Term struct {
	Levels       int
	Level        []int32 // each row's; a level may have no rows
	Coefficients []Coefficient
}

// Coefficient is an intercept or a slope that varies by level.
type Coefficient struct {
	Values []float64 // what the effect multiplies in each row; nil means 1
	Scale  float64   // of the half-normal prior of its sd
}

// Settings say how long to sample. A zero field means its default.
type Settings struct {
	Seed   seed.Seed
	Chains int // 4
	// ESS and LevelESS are the bulk ESS wanted of each global parameter, 1,000, and of each effect, 400.
	ESS, LevelESS float64
	// MostSweeps caps each chain's draws, at 10 for each effective draw wanted. Warming up comes on top.
	// Chains whose pace shows that they will not finish stop sooner.
	MostSweeps int
	// Kept is how many draws of each effect are returned, 400, if Memory has room for them.
	Kept int
	// Memory bounds the bytes that hold the effects' draws while sampling, at 1 GiB.
	Memory int64
	// Values turns θ into the fixed parameters that are judged and returned. Nil leaves it as it is.
	Values func(theta []float64) []float64
}

// Status says why sampling ended.
type Status int

// The statuses. Only Converged is success.
const (
	Converged     Status = iota // every goal was met
	GlobalsFailed               // at the cap, a global parameter fell short
	LevelsFailed                // at the cap, only effects did
)

// Result is a sample of the posterior, whether or not it can be trusted.
type Result struct {
	Status Status
	// Draws holds the global parameters: the fixed ones, and then for each term its sds and its
	// correlations, in the order (0,1), (0,2), …, (1,2), …. Summary describes them.
	Draws   diagnose.Draws
	Summary []diagnose.Summary
	// Effects is indexed by term and coefficient.
	Effects [][]Effects
	// Kept places each of an effect's draws among Draws, whose chains are counted end to end.
	Kept []int
	// Levels is the worst mixing among the effects that were judged, and LevelRhatLimit what their R-hat may reach.
	Levels         diagnose.Mixing
	LevelRhatLimit float64
	// Judged counts those effects. That is all of them, unless Memory is too small for that many draws of
	// each. It is then an even sample, and the others' summaries rest on fewer draws, as their ESS shows.
	Judged int
	// Rows counts the rows after merging equal ones, and WarmUp each chain's sweeps before its draws.
	Rows, WarmUp int
	Chains       []Chain
}

// Effects holds one coefficient's effect at every level.
type Effects struct {
	Summary []diagnose.Summary
	// Draws holds len(Result.Kept) draws of one level after another.
	Draws []float32
}

// Chain says how a chain ran.
type Chain struct {
	Step       float64
	Acceptance float64 // of the paths after warming up
	Passes     int     // over the rows, warming up included
}

// Sample runs the chains until they meet the goals or reach the cap. The result depends on the seed, and not on env.
func Sample(problem Problem, settings Settings, env parallel.Env) (*Result, error) {
	if err := problem.check(); err != nil {
		return nil, fmt.Errorf("multilevel: %w", err)
	}
	env = env.OrDefault()
	env.Progress.Set("Finding the mode")
	m, err := newModel(problem, env)
	if err != nil {
		return nil, err
	}
	r := &run{model: m, settings: settings.orDefault(), env: env}
	if err := r.warmUp(); err != nil {
		return nil, err
	}
	return r.converge()
}

func (s Settings) orDefault() Settings {
	s.Chains, s.ESS, s.LevelESS = cmp.Or(s.Chains, 4), cmp.Or(s.ESS, 1000), cmp.Or(s.LevelESS, 400)
	s.MostSweeps = max(cmp.Or(s.MostSweeps, 10*int(s.allowance())), diagnose.FewestDraws)
	s.Kept, s.Memory = cmp.Or(s.Kept, 400), cmp.Or(s.Memory, 1<<30)
	if s.Values == nil {
		s.Values = slices.Clone
	}
	return s
}

// allowance is the ESS that the caps are reckoned for. A small goal does not cut it.
func (s Settings) allowance() float64 { return max(s.ESS, s.LevelESS, 1000) }

func (p Problem) rows() (n int) {
	for _, batch := range p.Rows {
		n += batch.Len()
	}
	return n
}

func (p Problem) check() error {
	n := p.rows()
	if n == 0 || len(p.Terms) == 0 {
		return errors.New("there must be a row and a term")
	}
	for i, term := range p.Terms {
		if len(term.Level) != n || slices.Min(term.Level) < 0 || int(slices.Max(term.Level)) >= term.Levels {
			return fmt.Errorf("term %d needs one level below %d for each row", i, term.Levels)
		}
		if len(term.Coefficients) == 0 {
			return fmt.Errorf("term %d has no coefficient", i)
		}
		for _, c := range term.Coefficients {
			if c.Values != nil && len(c.Values) != n || !vec.AllFinite(c.Values) || !(c.Scale > 0) || math.IsInf(c.Scale, 1) {
				return fmt.Errorf("a coefficient of term %d needs a finite value for each row, and a positive scale", i)
			}
		}
	}
	return nil
}
