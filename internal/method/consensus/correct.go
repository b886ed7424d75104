package consensus

// This file replaces the combining rule's draws by draws from the shards' joined sketches.

import (
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

// correct gives the result as many draws as the rule would. If it cannot, it records a failure, and the rule's draws stand.
func (s Shards) correct(result *Result, model *ShardModel, filled []*shard, draws int, from seed.Seed) error {
	d, joined := &result.Diagnostics, exact.Joined{Config: *model.Config, Parameters: model.Parameters, Env: s.Env}
	d.Verdict, joined.Config.Workers, joined.Config.Context = fitted.FailedVerdict, s.Env.Workers, s.Env.Context
	for _, shard := range filled {
		if shard.Sketch.Unfit {
			d.Fail(notice.New(exact.UnlikeShards, "Shard %d, with %s in %s, says too little about the parameters to be sketched.",
				shard.index, words.Count(shard.Events, "event"), words.Count(shard.Rows, "row")))
			return nil
		}
		joined.Shards = append(joined.Shards, shard.Sketch)
	}
	if err := judgeStrays(d, joined, filled); err != nil || d.Failures != nil {
		return err
	}
	p, err := joined.Sample(from, draws)
	if err != nil || p == nil {
		d.Fail(notice.New(exact.UnlikeShards, "The shards' sketches have no peak in common."))
		return err
	}
	d.Remarks, d.Correction = notice.Join(d.Remarks, p.Diagnostics.Remarks), p.Diagnostics.Correction
	if filled[0].Extremes != nil && joined.Config.EstimatesXi() { // only the bare pipe sends them
		if err := judgePull(d, joined, p.Summary); err != nil {
			return err
		}
	}
	all, thinned, byRule := slices.Concat(p.Draws...), make([][]float64, draws), result.Summary
	for g := range thinned {
		thinned[g] = all[g*len(all)/draws]
	}
	result.Draws = diagnose.Draws{thinned}
	result.Summary = result.Draws.Summarise(s.Env.Workers)
	rule := "The combining rule alone broke down"
	if byRule != nil {
		d.Correction.RuleError = new(0.0)
		for j, corrected := range p.Summary {
			*d.Correction.RuleError = max(*d.Correction.RuleError, math.Abs(byRule[j].Mean-corrected.Mean)/max(corrected.SD, 1e-300))
		}
		rule = fmt.Sprintf("The combining rule alone was %.2f posterior sds off", *d.Correction.RuleError)
	}
	if d.Failures == nil {
		d.Note(notice.New(Corrected, "%s, so the draws come from the shards' joined sketches.", rule))
		d.Verdict = fitted.Passed(fmt.Sprintf("the joined sketches have an estimated error of %.2g posterior sds", d.Correction.Error))
	}
	return nil
}

// judgeStrays does for the bare pipe what the survey does for the driver. Rows that decide a slope are sure to have been kept.
func judgeStrays(d *fitted.Diagnostics, joined exact.Joined, filled []*shard) error {
	kept := joined.Kept()
	for j, cells := range kept.Rows.Columns {
		var extremes stray.Extremes
		for _, shard := range filled {
			if j < len(shard.Extremes) {
				extremes.Merge(shard.Extremes[j])
			}
		}
		column := stray.Column{Name: joined.Parameters.ThetaNames()[1+j], Values: extremes.Strays()}
		if column.Values == nil {
			continue
		}
		var others []int
		for row, cell := range cells {
			if _, found := column.Find(cell); !found {
				others = append(others, row)
			}
		}
		if others == nil {
			continue
		}
		rows, chances := rowset.Take(kept.Rows, others), table.Pick(kept.Chances, others)
		_, with, err := survey.QuickFit(joined.Config, rowset.Inflated(kept.Rows, kept.Chances))
		if err != nil {
			return err
		}
		_, without, err := survey.QuickFit(joined.Config, rowset.Inflated(rows, chances))
		if err != nil {
			return err
		}
		kind, found := column.Judge([]stray.Estimate{stray.NewEstimate(column.Name, 1+j, with, without, rowset.Noise(rows, chances))})
		found.Code = StraysInShards
		d.Add(kind, found)
	}
	return nil
}

// judgePull fails the bare pipe's fit if its priors, which are on the coefficients themselves, choose the shape.
// They multiply the posterior by about exp(−dξh₀) for d coefficients, which moves ξ by d·|h₀|·sd(ξ) of its sds.
func judgePull(d *fitted.Diagnostics, joined exact.Joined, summary []diagnose.Summary) error {
	kept := joined.Kept()
	model, mode, err := survey.QuickFit(joined.Config, rowset.Inflated(kept.Rows, kept.Chances))
	if err != nil {
		return err
	}
	shape, _ := joined.Parameters.Shape()
	if pull := float64(len(mode.Theta)) * math.Abs(model.TypicalLogHazard(mode)) * summary[shape].SD; pull > 1 {
		d.Fail(notice.New(VaguePriors, "The events are too few for these vague priors, which move xi by about %.1f posterior sds, and the slopes with it.", pull))
	}
	return nil
}
