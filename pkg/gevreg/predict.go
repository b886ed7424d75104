package gevreg

// This file predicts a table's rows: as numbers, or as CSV.

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

// Scoring says how a row gets its probability.
type Scoring struct {
	// Draws is how many of the posterior's are averaged over: by default 400, or 1,000 where Compare leaves fitted rows out in turn.
	Draws int
	// Unseen is the rule for a level that the fit never saw: "error", the default, "average", "baseline" or "empty".
	Unseen string
	// Floor keeps every probability between itself and 1 − Floor.
	Floor float64
	// Reasons is the most to give in each row's Explanation, when predicting with a regression. By default there is none.
	Reasons int
}

type (
	// Explanation divides a row's linear predictor, Eta, into the Typical row's, the Reasons' contributions and the Rest.
	Explanation = score.Explanation
	// Reason is a Term that raises a row's risk, and its Contribution to the linear predictor.
	Reason = score.Reason
)

func (s Scoring) of(c *option.Check, m *Model) (*score.Fit, score.Rules) {
	option.Within(c, "Draws", &s.Draws, score.DefaultDraws, 1, fit.MostIterations)
	option.OneOf(c, "Unseen", &s.Unseen, design.UnseenError, design.UnseenAverage, design.UnseenBaseline, design.UnseenEmpty)
	option.Within(c, "Floor", &s.Floor, 0, 0, 0.5)
	option.Within(c, "Reasons", &s.Reasons, 0, 1, score.MostReasons)
	return m.scoring(max(s.Draws, 1)), score.Rules{Floor: s.Floor, Unseen: s.Unseen, Reasons: s.Reasons}
}

// forPredicting is of, with the first mistake, and a check that the model can give any reasons that are asked for.
func (s Scoring) forPredicting(c *option.Check, m *Model) (*score.Fit, score.Rules, error) {
	scoring, rules := s.of(c, m)
	if c.Err() == nil && s.Reasons > 0 {
		return scoring, rules, scoring.Explainable()
	}
	return scoring, rules, c.Err()
}

// caution repeats a model's first failure, with whatever is made from it.
func (m *Model) caution() []*Notice {
	if failures := m.remarks().Failures; len(failures) > 0 {
		return []*Notice{notice.New(FailedDiagnostic, "%s failed a diagnostic, so do not use these results yet. %s", m.name, failures[0])}
	}
	return nil
}

// PredictOptions are those of Predict.
type PredictOptions struct {
	Scoring
	Run
}

// Predictions has an element of each slice for every row of the table, in order.
type Predictions struct {
	// P is the probability of the event, and Lower and Upper bound its central 95%. They are NaN in a row that could not be scored.
	P, Lower, Upper []float64
	// A mixture also gives each row's most probable Component, from 1, and Memberships[k] its probability of component k + 1.
	Component   []int
	Memberships [][]float64
	// Flags is empty for most rows. It lists a row's awkward cells, as in "filled:income|out-of-range:age";
	// the other kinds are "missing" and "unseen".
	Flags []string
	// Explanations is set if Reasons were asked for. It is nil in a row that could not be scored.
	Explanations []*Explanation
	// Remarks count the rows that have each kind of flag.
	Remarks
}

// Predict scores a table, which needs only the predictors. It gathers the numbers in this process;
// for Hadoop, or a table larger than memory, use PredictCSV.
func (m *Model) Predict(ctx context.Context, data Table, options PredictOptions) (_ *Predictions, err error) {
	defer asNotice(&err)
	var c option.Check
	option.Unset(&c, "Hadoop", options.Hadoop, "applies to predictions only when they are written as CSV")
	all := &Predictions{}
	all.Remarks, err = m.predict(ctx, &c, data, options, CSV{}, func(engine round.Engine, plan score.Predict) (counts score.Predicted, err error) {
		scorer := plan.Fit.Scorer(plan.Rules, plan.WithOutcome)
		blocks, err := round.Collect(round.Over(engine.Env(), engine.Table().Blocks(scorer.Columns(), engine.Env().Workers)), nil, scorer.Score)
		for _, b := range blocks {
			all.P, all.Lower, all.Upper, all.Component = append(all.P, b.P...), append(all.Lower, b.Lower...), append(all.Upper, b.Upper...), append(all.Component, b.Component...)
			for k, column := range b.Memberships {
				if k == len(all.Memberships) {
					all.Memberships = append(all.Memberships, nil)
				}
				all.Memberships[k] = append(all.Memberships[k], column...)
			}
			all.Flags, all.Explanations = append(all.Flags, b.Flags...), append(all.Explanations, b.Explanations...)
			counts.Add(b.Predicted)
		}
		return counts, err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// CSV says where PredictCSV writes, and what.
type CSV struct {
	// Writer gets the lines as they are made, unless there is a Path. A file appears whole or not at all,
	// and on Hadoop an hdfs:// address becomes a folder of parts.
	Writer    io.Writer
	Path      string
	Overwrite bool
	// Keep names the table's columns to copy. An element that is no column's name is split at its commas.
	Keep []string
	// ComponentProbabilities adds a mixture's.
	ComponentProbabilities bool
	// Exact is for a program: numbers have every digit, and no text is guarded against spreadsheets.
	Exact bool
}

// PredictCSV writes a line for each row. Its memory does not grow with the table.
func (m *Model) PredictCSV(ctx context.Context, data Table, out CSV, options PredictOptions) (remarks Remarks, err error) {
	defer asNotice(&err)
	var c option.Check
	if !m.IsMixture() {
		option.Unset(&c, "ComponentProbabilities", out.ComponentProbabilities, "applies only to a mixture")
	}
	if (out.Writer == nil) == (out.Path == "") {
		c.Reject("the CSV needs either a Writer or a Path")
	}
	return m.predict(ctx, &c, data, options, out, func(engine round.Engine, plan score.Predict) (counts score.Predicted, err error) {
		stream := func(w io.Writer) (err error) {
			counts, err = round.Write(engine, plan, round.Output{Stream: w})
			return err
		}
		switch {
		case out.Path == "":
			buffered := bufio.NewWriterSize(out.Writer, 1<<16)
			if err = stream(buffered); err == nil {
				err = buffered.Flush()
			}
			return counts, err
		case out.inParts(options.Run):
			return round.Write(engine, plan, round.Output{Parts: storage.PartsAt(out.Path, out.Overwrite).Adopt})
		}
		err = storage.WriteFile(out.Path, stream)
		return counts, err
	})
}

func (out CSV) inParts(run Run) bool { return run.Hadoop != nil && store.IsRemote(out.Path) }

// checkOutput refuses, before the work starts, a file that cannot be written, or that is one of those read.
func checkOutput(path string, overwrite bool, data Table, alsoRead ...string) error {
	files, _ := storage.Files(data.Paths) // opening the table reports a failure
	return cmp.Or(storage.CheckApart(path, append(files, alsoRead...)), storage.CheckFile(path, overwrite))
}

func (m *Model) predict(ctx context.Context, c *option.Check, data Table, options PredictOptions, out CSV, sink func(round.Engine, score.Predict) (score.Predicted, error)) (remarks Remarks, err error) {
	if m.IsMixture() {
		option.Unset(c, "Draws", options.Draws, "does not apply to a mixture, which has none; leave it out")
	}
	data.check(c)
	options.check(c)
	scoring, rules, err := options.forPredicting(c, m)
	switch {
	case err != nil || out.Path == "":
	case out.inParts(options.Run):
		err = storage.PartsAt(out.Path, out.Overwrite).Check()
	default:
		err = checkOutput(out.Path, out.Overwrite, data, fitfile.Files(storage, m.path)...)
	}
	if err != nil {
		return remarks, err
	}
	source := data.source()
	source.once, source.options.KeepEmptyRows = !scoring.Model.Spec.HasDates(), true
	source.options.DurationCounts = scoring.Model.Spec.PredatesTypes()
	source.options.MissingLike(m.data().Options)
	remarks.Warn(m.caution()...)
	_, err = on(ctx, source, options.Run, func(engine round.Engine) (struct{}, error) {
		t := engine.Table()
		plan, err := score.NewPredict(scoring.For(ctx, t), t, out.keptColumns(t), rules, out.ComponentProbabilities)
		if err != nil {
			return struct{}{}, err
		}
		plan.Exact = out.Exact
		counts, err := sink(engine, plan)
		remarks.Note(t.Notes()...)
		remarks.Note(plan.Notes()...)
		remarks.Warn(scoring.Model.Spec.ZoneWarnings(t.Storage().Frame)...)
		remarks.Warn(scoring.Model.Spec.DurationWarnings(t.Storage())...)
		remarks.Warn(plan.Warnings(counts)...)
		return struct{}{}, err
	})
	remarks.Advise(options.Hint)
	return remarks, err
}

func (out CSV) keptColumns(t table.Source) (names []string) {
	for _, name := range out.Keep {
		if _, err := table.Find(t.Columns(), name); err == nil {
			names = append(names, name)
			continue
		}
		for part := range strings.SplitSeq(name, ",") {
			names = append(names, strings.TrimSpace(part))
		}
	}
	return names
}
