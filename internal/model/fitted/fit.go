// Package fitted defines the settings of a fit and its result, as methods return them and files store them.
package fitted

// This file defines a fit.

import (
	"encoding/json"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/amh"
)

// Fit is a posterior, with all that produced it.
type Fit struct {
	Data     Data     `json:"data"`
	Settings Settings `json:"settings"`
	Origin
	Posterior
}

// Origin says how a fit was asked for. One from an early release has none.
type Origin struct {
	// Command is the caller's, with no secret in it.
	Command string `json:"command,omitempty"`
	// Options are the library's, as they were given. A mixture has none.
	Options json.RawMessage `json:"options,omitempty"`
}

// Data describes the table.
type Data struct {
	Paths   []string      `json:"paths"`
	Options table.Options `json:"options"`
	design.Census
	// Print tells the rows that were used from others. Ranges has their least and greatest number, by column.
	// A fit from an early release has neither.
	fingerprint.Print
	Ranges map[string][2]float64 `json:"ranges,omitzero"`
	// PopulationMeans, under down-sampling, estimates those of the design's columns, in θ's order.
	PopulationMeans []float64 `json:"population_means,omitempty"`
	// Subsample serves the report, and is not saved.
	Subsample *design.Subsample `json:"-"`
}

// The methods of fitting.
const (
	Exact     = "exact"
	MCMC      = "mcmc"
	Consensus = "consensus"
	// Groups serves every formula with a bar, and no other.
	Groups = "groups"
)

// Settings are the choices that affect the draws but not the posterior.
type Settings struct {
	Method string `json:"method"`
	Seed   uint64 `json:"seed"`
	Sampler
	// ESS is the bulk effective sample size to reach, unless Iterations is set.
	ESS float64 `json:"ess,omitempty"`
	// Iterations is the exact length of each chain, of which the last share Keep is used.
	Iterations int     `json:"iterations,omitempty"`
	Keep       float64 `json:"keep,omitempty"`
	Shards     int     `json:"shards,omitempty"`
	Combine    string  `json:"combine,omitempty"`
	// Uncorrected leaves consensus with the answer of its combining rule.
	Uncorrected bool   `json:"no_correction,omitempty"`
	SketchRows  int    `json:"sketch_rows,omitempty"`
	Check       string `json:"check,omitempty"`
}

// Sampler chooses how a chain starts and moves.
type Sampler struct {
	Kernel   amh.Kernel `json:"kernel"`
	FromZero bool       `json:"from_zero,omitempty"`
	// Step, if set, is the first size of an isotropic walk in raw (β, ξ).
	Step float64 `json:"step,omitempty"`
}

// Posterior is what a method returns.
type Posterior struct {
	Model       *design.Model `json:"model"`
	Diagnostics Diagnostics   `json:"diagnostics"`
	// Summary and Draws follow the order of Model.Parameters, in the user's units.
	Summary []diagnose.Summary `json:"summary"`
	Draws   diagnose.Draws     `json:"-"`
	// Pooling is nil unless the model has groups.
	Pooling *Pooling `json:"pooling,omitempty"`
}

// Diagnostics say how far to trust a fit.
type Diagnostics struct {
	Verdict string `json:"verdict"`
	notice.Remarks

	diagnose.Mixing
	Passes        int         `json:"passes"`
	Chains        int         `json:"chains"`
	DrawsPerChain int         `json:"draws_per_chain"`
	Check         *Check      `json:"check,omitempty"`
	Samplers      []Chain     `json:"samplers,omitempty"`
	Modes         []Mode      `json:"modes,omitempty"`
	Shards        []Shard     `json:"shards,omitempty"`
	Correction    *Correction `json:"correction,omitempty"`
	// ShortRunRows, unless it is 0, says that the fit was bound to fail, and is only a short run on a sample of so many rows.
	ShortRunRows int `json:"short_run_rows,omitempty"`
}

// FailedVerdict is the verdict on a fit with any failure.
const FailedVerdict = "Do not use this fit yet: a diagnostic failed."

// Passed words the verdict on a fit with none.
func Passed(checks string) string {
	return "The computation passed its checks: " + checks + ". That does not say how well the model predicts."
}

// Correction describes the shards' joined sketches, from which a consensus fit was drawn.
type Correction struct {
	SketchRows int `json:"sketch_rows"`
	// Error estimates a bound on the error of any mean, in posterior sds.
	Error float64 `json:"estimated_error"`
	// RuleError is the largest such error of the combining rule, unless that broke down.
	RuleError *float64 `json:"rule_error,omitempty"`
}

// Check describes the sketch that method exact sampled, and how it compared with all the rows.
type Check struct {
	// SketchRows counts the rows in the last sketch. Sketches is 0 if the table's
	// distinct rows were few enough to sample whole, which needs no check.
	SketchRows int `json:"sketch_rows"`
	Sketches   int `json:"sketches"`
	// Checked counts the draws whose likelihood was computed on all rows, and Impossible those at which it is 0.
	Checked    int `json:"draws_checked"`
	Impossible int `json:"draws_impossible"`
	// Error is sd(w)/mean(w) for the importance weights w. It estimates a bound on
	// the error of any unweighted mean, in posterior sds.
	Error float64 `json:"estimated_error"`
	// Weighted says that the draws were resampled by the weights, whose tail has shape ParetoK.
	Weighted bool     `json:"weighted"`
	ParetoK  *float64 `json:"pareto_k,omitempty"`
}

// Chain describes how one chain ran.
type Chain struct {
	Kernel      amh.Kernel `json:"kernel"`
	Step        float64    `json:"step"`
	Acceptance  float64    `json:"acceptance"`
	Evaluations int        `json:"evaluations"`
}

// Mode is a peak of the posterior, with its ξ and an estimate of its share of the mass.
type Mode struct {
	Xi    float64 `json:"xi"`
	Share float64 `json:"share"`
}

// Shard describes one shard of a consensus fit.
type Shard struct {
	Rows      int64   `json:"rows"`
	Events    float64 `json:"events"`
	NonEvents float64 `json:"non_events"`
	// Means and SDs are of its kept draws. An empty shard has none.
	Means []float64 `json:"means,omitempty"`
	SDs   []float64 `json:"sds,omitempty"`
}

// SetDraws stores draws and their summary.
func (p *Posterior) SetDraws(draws diagnose.Draws, summary []diagnose.Summary) {
	p.Draws, p.Summary = draws, summary
	p.Diagnostics.Mixing, p.Diagnostics.Chains, p.Diagnostics.DrawsPerChain = diagnose.Worst(summary), len(draws), len(draws[0])
}
