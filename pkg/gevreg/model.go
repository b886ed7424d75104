package gevreg

// This file holds a fitted model, and saves and loads it.

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/score"
)

// Model is a fitted regression or mixture. It never changes, and is safe for concurrent use.
type Model struct {
	name   string
	path   string // of the folder that it was loaded from
	result fitfile.Result
}

// Load reads a folder that Save or the command wrote, in this release or an earlier one.
func Load(ctx context.Context, path string) (_ *Model, err error) {
	defer asNotice(&err)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result, err := fitfile.Load(storage, path)
	if err != nil {
		return nil, err
	}
	return &Model{name: path, path: path, result: *result}, nil
}

// Folder is where a Model is saved, locally or at an hdfs:// address.
type Folder struct {
	Path string
	// Overwrite replaces an earlier fit, but never a folder that holds anything else.
	Overwrite bool
}

func (f Folder) store() store.Folder { return fitfile.Folder(storage, f.Path, f.Overwrite) }

// Save writes the summary, the draws and the report. The folder appears whole or not at all, so once begun it is finished.
func (m *Model) Save(ctx context.Context, to Folder) (err error) {
	defer asNotice(&err)
	if err := ctx.Err(); err != nil {
		return err
	}
	if to.Path == "" {
		return checked(func(c *option.Check) { c.Reject("<Path> must name a folder") })
	}
	if m.IsMixture() {
		return m.result.Save(to.store(), report.MixturePage(m.result.Mixture, m.result.Overview))
	}
	return m.result.Save(to.store(), report.Page(m.result.Fit, m.result.Overview))
}

// IsMixture reports whether Mix made the model.
func (m *Model) IsMixture() bool { return m.result.Mixture != nil }

func (m *Model) data() *fitted.Data {
	if m.IsMixture() {
		return &m.result.Mixture.Data
	}
	return &m.result.Fit.Data
}

func (m *Model) origin() *fitted.Origin {
	if m.IsMixture() {
		return &m.result.Mixture.Origin
	}
	return &m.result.Fit.Origin
}

func (m *Model) remarks() *notice.Remarks {
	if m.IsMixture() {
		return &m.result.Mixture.Diagnostics.Remarks
	}
	return &m.result.Fit.Diagnostics.Remarks
}

func (m *Model) scoring(draws int) *score.Fit {
	if m.IsMixture() {
		return score.OfMixture(m.name, m.result.Mixture)
	}
	return score.Thin(m.name, m.result.Fit, draws)
}

// Diagnostics returns what the fitting found. If any is a failure, the model's numbers may be wrong.
func (m *Model) Diagnostics() (all []Notice) {
	for _, n := range m.remarks().Notices {
		own := *n
		all = append(all, *own.With(slices.Clone(n.Values)...))
	}
	return all
}

// Counts says what became of the fitted table's rows. Events and NonEvents are among those Used, by their trials and weights.
type Counts struct {
	Used, HeldOut, Dropped int64
	Events, NonEvents      float64
}

// Counts shows how many rows were Dropped: for a missing cell, for having no weight, or by Where.
func (m *Model) Counts() Counts {
	c := m.data().Census
	return Counts{c.Used, c.HeldOut, c.Dropped(), c.Events, c.NonEvents}
}

// Estimate is one parameter's posterior mean and sd, and its central 95%, in the table's own units.
type Estimate struct {
	// Component numbers a mixture's from 1, and is otherwise 0. Its share of the rows has the Name "weight".
	Component              int
	Name                   string
	Mean, SD, Lower, Upper float64
}

// Estimates returns the rows of summary.csv.
func (m *Model) Estimates() (all []Estimate) {
	if m.IsMixture() {
		for _, row := range report.SummariseMixture(m.result.Mixture).Parameters {
			all = append(all, Estimate{row.Component, row.Parameter, row.Mean, row.SD, row.Lower, row.Upper})
		}
		return all
	}
	for _, row := range report.Summarise(m.result.Fit).Parameters {
		all = append(all, Estimate{0, row.Parameter, row.Mean, row.SD, row.Lower, row.Upper})
	}
	return all
}

// Level is one group-level effect: that of a Coefficient, which is "1" for the intercept, at one Label of a Group.
type Level struct {
	Group, Coefficient, Label string
	Estimate
	// Rows and Events are those that were fitted at the level.
	Rows   int64
	Events float64
}

// Levels returns the rows of levels.csv. A model with no bar in its formula has none.
func (m *Model) Levels() (all []Level) {
	if m.IsMixture() || m.result.Fit.Pooling == nil {
		return nil
	}
	for g, levels := range m.result.Fit.Pooling.Groups {
		group := &m.result.Fit.Model.Spec.Groups[g]
		for k, coefficient := range group.Coefficients() {
			for i, s := range levels.Summary[k] {
				estimate := Estimate{0, group.EffectName(coefficient, levels.Keys[i]), s.Mean, s.SD, s.Lower, s.Upper}
				all = append(all, Level{group.Name(), coefficient, design.LevelLabel(levels.Keys[i]), estimate, levels.Rows[i], levels.Events[i]})
			}
		}
	}
	return all
}

// Draws returns a copy of the posterior's draws, by chain and then by draw, in the order of Estimates. A mixture has none.
func (m *Model) Draws() [][][]float64 {
	if m.IsMixture() {
		return nil
	}
	return m.result.Fit.Draws.Map(slices.Clone)
}

// WriteSummary writes the data used, the estimates and the verdict, for a person. A regression
// of simulated rows can be given the true parameters, in the order of Estimates, to show beside them.
func (m *Model) WriteSummary(w io.Writer, truth ...float64) (err error) {
	defer asNotice(&err)
	if m.IsMixture() {
		return report.MixtureText(w, m.result.Mixture)
	}
	if len(truth) < len(m.result.Fit.Summary) {
		truth = nil
	}
	return report.Text(w, m.result.Fit, truth)
}

// MarshalJSON gives what gevreg summary prints as JSON: the data, the settings, the estimates with
// their R-hat and ESS, and the diagnostics. Only Save keeps enough to read the model back.
func (m *Model) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // that is for the caller's encoder to choose
	if m.IsMixture() {
		err := encoder.Encode(report.SummariseMixture(m.result.Mixture))
		return text.Bytes(), err
	}
	err := encoder.Encode(report.Summarise(m.result.Fit))
	return text.Bytes(), err
}
