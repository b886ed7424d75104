// Package groups fits a formula with bars: it gathers the rows and their levels, and hands them to package multilevel.
package groups

// This file turns the pile into the sampler's problem, and its result into a posterior.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/multilevel"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// levelShare is the part of the ESS wanted of the other parameters that each effect must reach.
const levelShare = 0.4

// Fit samples the posterior in this process, after one pass. If the survey has failed the fit, the run is short and is not judged.
func Fit(engine round.Engine, surveyed *survey.Survey, settings fitted.Settings) (*fitted.Posterior, error) {
	env := engine.Env()
	rows, moments, err := gather(engine, surveyed.Model.Spec)
	if err != nil {
		return nil, err
	}
	remarks, err := rows.review(surveyed)
	if err != nil {
		return nil, err
	}
	model, err := surveyed.Model.Measured(moments)
	if err != nil {
		return nil, err
	}
	p := &fitted.Posterior{Model: model, Pooling: &fitted.Pooling{}, Diagnostics: fitted.Diagnostics{Remarks: remarks}}
	problem := rows.problem(p)
	problem.Config = model.ConfigIn(env)
	goals := multilevel.Settings{Seed: seed.Seed(settings.Seed).Branch(seed.Chains), ESS: settings.ESS, LevelESS: levelShare * settings.ESS, Values: model.Fixed().Values}
	if surveyed.Failures != nil {
		goals.MostSweeps = 100
	}
	result, err := multilevel.Sample(problem, goals, env)
	if err != nil {
		return nil, err
	}
	if record(p, result); surveyed.Failures == nil {
		judge(p, result.Status, goals)
	} else {
		p.Diagnostics.ShortRunRows = result.Rows
	}
	return p, nil
}

// problem takes the groups' columns out of the rows, and describes the levels in the posterior.
func (p *pile) problem(into *fitted.Posterior) (problem multilevel.Problem) {
	places := p.places(len(p.settled[0].Columns))
	whole := func(part func(*gevmodel.Rows) []float64) (values []float64) {
		for _, batch := range p.settled {
			values = append(values, part(batch)...)
		}
		return values
	}
	column := func(j int) []float64 { return whole(func(r *gevmodel.Rows) []float64 { return r.Columns[j] }) }
	counts := gevmodel.Rows{Events: whole(func(r *gevmodel.Rows) []float64 { return r.Events }), NonEvents: whole(func(r *gevmodel.Rows) []float64 { return r.NonEvents })}
	for g, place := range places {
		group := &p.groups[g]
		levels, term := p.dictionaries[g].sorted(column(place), counts.Events)
		for k := range group.Coefficients() {
			var c multilevel.Coefficient
			if k > 0 || !group.Intercept {
				place++
				c.Values = column(place)
			}
			counts.Columns = [][]float64{c.Values}
			c.Scale = into.Model.SpreadSD(group, k, &counts)
			levels.PriorSDs, term.Coefficients = append(levels.PriorSDs, c.Scale), append(term.Coefficients, c)
		}
		together := len(term.Coefficients)
		if group.Independent {
			together = 1
		}
		for coefficients := range slices.Chunk(term.Coefficients, together) {
			problem.Terms = append(problem.Terms, multilevel.Term{Levels: term.Levels, Level: term.Level, Coefficients: coefficients})
		}
		into.Pooling.Groups = append(into.Pooling.Groups, levels)
	}
	for _, batch := range p.settled {
		batch.Columns = slices.Clone(batch.Columns[:places[0]])
	}
	problem.Rows, p.settled = p.settled, nil
	return problem
}

// sorted numbers the levels by their keys, and gives each row its new number.
func (d *dictionary) sorted(rowLevels, events []float64) (fitted.Levels, multilevel.Term) {
	order, ranks := make([]int, len(d.keys)), make([]int32, len(d.keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(d.keys[a], d.keys[b]) })
	for rank, level := range order {
		ranks[level] = int32(rank)
	}
	levels := fitted.Levels{Count: len(order), Keys: table.Pick(d.keys, order), Rows: table.Pick(d.rows, order), Events: make([]float64, len(order))}
	term := multilevel.Term{Levels: len(order), Level: make([]int32, len(rowLevels))}
	for row, level := range rowLevels {
		term.Level[row] = ranks[int(level)]
		levels.Events[term.Level[row]] += events[row]
	}
	return levels, term
}

func record(p *fitted.Posterior, result *multilevel.Result) {
	p.SetDraws(result.Draws, result.Summary)
	pooling, effects := p.Pooling, slices.Concat(result.Effects...)
	pooling.Kept, pooling.Mixing, pooling.RhatLimit, pooling.Judged = result.Kept, result.Levels, result.LevelRhatLimit, result.Judged
	for g := range pooling.Groups {
		levels := &pooling.Groups[g]
		for range levels.PriorSDs {
			levels.Summary, levels.Draws, effects = append(levels.Summary, effects[0].Summary), append(levels.Draws, effects[0].Draws), effects[1:]
		}
	}
	for _, chain := range result.Chains {
		p.Diagnostics.Samplers = append(p.Diagnostics.Samplers, fitted.Chain{Kernel: amh.Hamiltonian, Step: chain.Step, Acceptance: chain.Acceptance, Evaluations: chain.Passes})
	}
}

func judge(p *fitted.Posterior, status multilevel.Status, goals multilevel.Settings) {
	d, pooling := &p.Diagnostics, p.Pooling
	sampler.Judge{Posterior: p, Parameters: p.Model.Parameters()}.Mixing(goals.ESS, false)
	if status == multilevel.LevelsFailed {
		name := worstEffect(p, func(s diagnose.Summary) bool { return s.ESSBulk == pooling.ESSBulk })
		d.Fail(notice.New(LevelsMixing, "The chains have not settled the levels' effects: R-hat reaches %.3f, against a limit of %.3f for so many, and the bulk ESS of %s is %s, where %s is wanted.",
			math.Ceil(1000*pooling.Rhat)/1000, pooling.RhatLimit, name, words.Number(int(pooling.ESSBulk)), words.Number(goals.LevelESS)).With(name))
	}
	effects := "the levels' effects"
	if pooling.Judged < pooling.Effects() {
		effects = "a sample of " + words.Number(pooling.Judged) + " of the levels' effects"
	}
	d.Verdict = fitted.Passed(fmt.Sprintf("on all the rows, %s, and of %s for %s", sampler.Agreement(d), words.Number(int(pooling.ESSBulk)), effects))
}

func worstEffect(p *fitted.Posterior, is func(diagnose.Summary) bool) string {
	for g, levels := range p.Pooling.Groups {
		group := &p.Model.Spec.Groups[g]
		for k, coefficient := range group.Coefficients() {
			if level := slices.IndexFunc(levels.Summary[k], is); level >= 0 {
				return group.EffectName(coefficient, levels.Keys[level])
			}
		}
	}
	return "an effect"
}
