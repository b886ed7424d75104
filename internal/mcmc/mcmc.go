// Package mcmc is the single-machine baseline: four chains on all the rows.
package mcmc

import (
	"errors"
	"fmt"
	"iter"
	"runtime"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/progress"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/rowset"
	"github.com/gevreg/gevreg/internal/sampler"
	"github.com/gevreg/gevreg/internal/seed"
	"github.com/gevreg/gevreg/internal/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Chains is the round in which one mapper holds the whole table, and samples it.
type Chains struct {
	Spec     *design.Spec     `json:"spec"`
	Family   design.Family    `json:"family"`
	Settings fitfile.Settings `json:"settings"`
}

// Fit samples the posterior. Its round runs only in this process.
func Fit(data round.Data, spec *design.Spec, family design.Family, settings fitfile.Settings) (*fitfile.Posterior, error) {
	return round.Run(data, Chains{spec, family, settings})
}

// Info names the round.
func (c Chains) Info() round.Info { return round.Info{Name: "mcmc", Columns: c.Spec.Columns} }

// Map emits the posterior.
func (c Chains) Map(split *round.Split, emit func(int, *fitfile.Posterior)) error {
	if split.Count > 1 {
		return errors.New("--method mcmc needs all the rows in one process; use the local engine")
	}
	var batches []*gevmodel.Rows
	var moments design.Moments
	err := round.Fold(split, c.Spec.Encode, func(rows design.Encoded) error {
		batches = append(batches, rows.Rows)
		moments.Merge(design.Measure(rows.Rows))
		return nil
	})
	if err != nil {
		return err
	}
	model, err := design.NewModel(c.Spec, c.Family, moments)
	if err != nil {
		return err
	}
	p, err := Sample(model, rowset.Compact(batches...), c.Settings, split.Progress)
	if err == nil {
		emit(0, p)
	}
	return err
}

// Reduce passes the one record on.
func (Chains) Reduce(records iter.Seq2[record.Record[*fitfile.Posterior], error]) (result *fitfile.Posterior, err error) {
	err = round.Each(records, func(r *fitfile.Posterior) error {
		result = r
		return nil
	})
	return result, err
}

// leastESS is what a run of a set length must reach: 100 for each chain (Vehtari et al. 2021).
const leastESS = 100 * sampler.Chains

// Sample runs the chains on rows in memory, and judges them.
func Sample(model *design.Model, rows []*gevmodel.Rows, settings fitfile.Settings, board *progress.Board) (*fitfile.Posterior, error) {
	config := model.Config()
	config.Workers = runtime.GOMAXPROCS(0)
	board.Set("Finding the mode")
	target, err := sampler.Prepare(config, rows, settings.Sampler, sampler.Chains)
	if err != nil {
		return nil, err
	}
	burnIn := -1
	if settings.Iterations > 0 {
		burnIn = sampler.BurnIn(settings.Iterations, settings.Keep)
	}
	sample, err := sampler.Start(target, seed.Seed(settings.Seed).Branch(seed.Chains), burnIn, board)
	if err != nil {
		return nil, err
	}
	p, values := &fitfile.Posterior{Model: model}, model.Parameters().Values
	if settings.Iterations > 0 {
		if err := sample.Extend(settings.Iterations - burnIn); err != nil {
			return nil, err
		}
		draws := sample.Draws(values)
		p.SetDraws(draws, draws.Summarise())
		sampler.JudgeMixing(p, leastESS, "Raise --iterations, or leave it out to run until the diagnostics pass.")
	} else {
		draws, summary, err := sample.Converge(sampler.NewGoal(settings), values)
		if err != nil {
			return nil, err
		}
		p.SetDraws(draws, summary)
		sampler.JudgeMixing(p, settings.ESS, sampler.MixingAdvice(p))
	}
	sampler.JudgeShape(p, target.Modes)
	d := &p.Diagnostics
	d.Samplers = sample.Describe()
	d.Verdict = fmt.Sprintf("Trust this fit: %d chains on all the rows agree (R-hat at most %.3f), with an effective sample size of at least %s.",
		d.Chains, d.Rhat, words.Number(int(d.ESSBulk)))
	return p, nil
}
