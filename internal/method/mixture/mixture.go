// Package mixture fits a mixture of logistic regressions to a table, judges the
// result, and predicts from it. docs/mixtures.md describes the methods.
package mixture

// This file takes a table through the survey and a method, to a mixture that can be saved.

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// The defaults of the settings.
const (
	DefaultComponents    = 2
	DefaultMostTried     = 4
	DefaultStarts        = 8
	DefaultSubsampleRows = 20_000
	DefaultPriorSD       = 5
	// ClusterRounds and the profile make six jobs.
	ClusterRounds = 5
)

// Defaults fills in the settings that are 0 with what suits the method.
func Defaults(s fitted.MixtureSettings, onCluster bool) fitted.MixtureSettings {
	passes := 5000
	s.PriorYields = s.PriorSD == 0 && s.Priors != design.PlainPriors && s.Bound != fitted.UpperBound
	switch {
	case s.Method == fitted.Fisher && onCluster:
		passes = ClusterRounds
	case s.Method == fitted.Fisher:
		passes = 100
	case s.Bound == fitted.UpperBound:
		passes, s.Starts, s.PriorSD = 300, cmp.Or(s.Starts, 1), 1
	case s.Membership == fitted.Features:
		s.PriorSD = cmp.Or(s.PriorSD, 1)
	}
	s.MaxPasses, s.Starts, s.PriorSD = cmp.Or(s.MaxPasses, passes), cmp.Or(s.Starts, DefaultStarts), cmp.Or(s.PriorSD, DefaultPriorSD)
	s.SubsampleRows, s.SubsampleOnly = cmp.Or(s.SubsampleRows, DefaultSubsampleRows), onCluster && s.Method == fitted.Variational
	return s
}

type fitter struct {
	engine   round.Engine
	settings fitted.MixtureSettings
	env      parallel.Env
	seed     seed.Seed
	survey   *survey.Survey

	subsample *gevmodel.Rows
	counts    []int // the numbers of components to fit, rising
	// The model and its basis come from the subsample, until a round has measured all the rows.
	model *design.Model
	basis Basis
}

// candidate is the best fit with one number of components.
type candidate struct {
	fitted.Candidate
	starts     []fitted.Start
	trace      []float64
	iterations int
	posterior  func() (*posterior, error)
}

// Fit fits a mixture to the engine's table. The settings come from Defaults, and the request has no trials or exposure.
func Fit(engine round.Engine, request design.Request, settings fitted.MixtureSettings) (*fitted.Mixture, error) {
	m, err := fitWithPrior(engine, request, settings)
	if err != nil || !settings.PriorYields {
		return m, err
	}
	return yieldToData(engine, request, m)
}

func fitWithPrior(engine round.Engine, request design.Request, settings fitted.MixtureSettings) (*fitted.Mixture, error) {
	family := design.Family{Link: gevmodel.Logit, Priors: settings.Priors, InterceptSD: settings.PriorSD, SlopeSD: settings.PriorSD}
	surveyed, err := survey.Run(engine, request, family, survey.Sampling{Seed: settings.Seed, RowsPerOutcome: settings.SubsampleRows / 2})
	if err != nil {
		return nil, err
	}
	if spec := surveyed.Model.Spec; spec.Trials != "" {
		return nil, notice.New(formula.BadFormula, "a mixture cannot take counts of trials, such as %s; give each trial a row, or give each outcome a row with a weight", spec.Trials)
	}
	f := &fitter{engine: engine, settings: settings, env: engine.Env(), seed: seed.Seed(settings.Seed).Branch(seed.Starting), survey: surveyed}
	if err := f.prepare(); err != nil {
		return nil, err
	}
	method := f.fisher
	if settings.Method == fitted.Variational {
		method = f.variational
	}
	candidates, err := method()
	if err != nil {
		return nil, err
	}
	chosen := candidates[len(candidates)-1]
	if settings.Auto {
		chosen = slices.MaxFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.Score, b.Score) })
	}
	p, err := chosen.posterior()
	if err != nil {
		return nil, err
	}
	m := &fitted.Mixture{Data: surveyed.Data(), Settings: settings, Model: f.model}
	p.summarise(m)
	m.Diagnostics = fitted.MixtureDiagnostics{
		Remarks: surveyed.Remarks, Passes: engine.Passes(),
		Iterations: chosen.iterations, Converged: chosen.Converged, Trace: chosen.trace, Starts: chosen.starts,
	}
	for _, c := range candidates {
		m.Diagnostics.Comparison = append(m.Diagnostics.Comparison, c.Candidate)
	}
	if !surveyed.Subsample.Whole {
		m.Diagnostics.SubsampleRows = f.subsample.Len()
	}
	judge(m)
	return m, nil
}

func (f *fitter) prepare() error {
	f.subsample = atFaceValue(f.survey.Subsample)
	f.setModel(f.survey.Model)
	if f.settings.Membership == fitted.Features {
		if err := f.checkFeatures(); err != nil {
			return err
		}
	}
	return f.chooseCounts()
}

func (f *fitter) setModel(model *design.Model) { f.model, f.basis = model, basisOf(model) }

// total counts the rows, by their weights.
func (f *fitter) total() float64 { return f.survey.Census.Events + f.survey.Census.NonEvents }

// atFaceValue weights the stratified subsample so that it has the table's mix of outcomes,
// but claims no more information than it holds.
func atFaceValue(sub *design.Subsample) *gevmodel.Rows {
	chances := sub.Chances(sub.Own)
	floats.Scale(sub.Noise(), chances)
	return rowset.Inflated(sub.Own, chances)
}

func meanOffset(rows *gevmodel.Rows) float64 {
	if rows.Offset == nil {
		return 0
	}
	return floats.Sum(rows.Offset) / float64(rows.Len())
}
