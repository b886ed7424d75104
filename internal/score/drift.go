package score

// This file says how far a table's predictors and probabilities have moved from the fitted rows'.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/round"
)

// The usual limits. That on the index is the one of credit scoring's rule of thumb.
const DefaultMaxPSI, DefaultMaxShare = 0.25, 0.05

// predictionName is in brackets, as the bins that are no level are, so that it is not taken for a column's.
const predictionName = "(predicted p)"

// Limits say when a column has drifted.
type Limits struct {
	PSI float64 `json:"max_psi"`
	// Share bounds those of the cells that are unseen or out of range, and the rise in that of the missing ones.
	Share float64 `json:"max_share"`
}

// Drift compares a table with the fitted rows.
type Drift struct {
	Fit         string          `json:"fit"`
	Table       string          `json:"table"`
	Fingerprint fingerprint.Sum `json:"fingerprint"`
	Rows        int64           `json:"rows"`
	Scored      int64           `json:"scored"`
	Limits
	// Drifted says that the Prediction or a predictor is past a limit.
	Drifted     bool    `json:"drifted"`
	Verdict     string  `json:"verdict"`
	MeanP       Figure  `json:"mean_p"`
	FittedMeanP float64 `json:"fitted_mean_p"`
	// Sample counts the fitted rows from which FittedMeanP is estimated, and any other estimate. It is 0 if all of them served.
	Sample int `json:"fitted_sample_rows"`
	// Prediction is the shift of the model's probability. The Predictors are listed worst first.
	Prediction Shift   `json:"prediction"`
	Predictors []Shift `json:"predictors"`
	notice.Remarks
}

// Shift describes one column.
type Shift struct {
	Name string `json:"name"`
	// PSI is the population stability index, Σ (new − fitted)·ln(new/fitted) over the Bins.
	PSI Figure `json:"psi"`
	// The shares are of all the cells.
	Missing       float64  `json:"missing"`
	FittedMissing float64  `json:"fitted_missing"`
	Unseen        float64  `json:"unseen"`
	OutOfRange    float64  `json:"out_of_range"`
	UnseenLevels  []string `json:"unseen_levels,omitempty"` // up to five of them
	// Past lists the limits that it is past: "psi", "missing", "unseen" and "out-of-range".
	Past []string `json:"past_limits"`
	Bins []Bin    `json:"bins"`
	// These say whether FittedMissing, and the Bins' fitted shares, come from a sample of the fitted rows.
	MissingEstimated bool `json:"fitted_missing_estimated"`
	BinsEstimated    bool `json:"fitted_bins_estimated"`
}

// Bin has its shares of the fitted and of the new cells.
type Bin struct {
	Label  string  `json:"label"`
	Fitted float64 `json:"fitted"`
	New    float64 `json:"new"`
}

// Watchable refuses a fit whose reference is lacking, or does not suit it.
func (f *Fit) Watchable(r *Reference) error {
	if r == nil {
		return notice.New(NotSaved, "%s was saved without the spread of its predictors, which drift is measured from; fit it again", f.Name)
	}
	suits := func(w watched, s Spread) bool {
		return w.name == s.Name && len(s.Shares) == s.bins() && (w.level == nil) == (s.Levels == nil) && (s.Levels == nil || len(s.Levels) > len(s.Breaks))
	}
	if inputs, _ := f.watched(); !suits(watchedScore, r.Score) || !slices.EqualFunc(inputs, r.Predictors, suits) {
		return notice.New(design.DamagedModel, "%s is damaged, as the spread of its predictors does not match its formula; copy it again, or make it again", f.Name)
	}
	return nil
}

// FindDrift makes one pass. The fit must be Watchable, and have OverviewDraws. A condition, unless it is empty, chooses the rows.
func FindDrift(engine round.Engine, fit *Fit, overview *Overview, condition string, limits Limits) (_ *Drift, err error) {
	reference := overview.Reference
	t, spec, plan := engine.Table(), fit.Model.Spec, Drifting{Fit: fit, Reference: reference, Sizes: fit.Model.Spec.ForSizes(engine.Table().Columns())}
	if err := plan.predictors().Lacks(t.Columns()); err != nil {
		return nil, fmt.Errorf("%s lacks a predictor of %s: %w", t.Name(), fit.Name, err)
	}
	if plan.Where, err = spec.ForChoosing(engine.Env().Context, condition, t); err != nil {
		return nil, err
	}
	found, err := round.Run(engine, plan)
	switch {
	case err != nil:
		return nil, err
	case found.Rows == 0 && plan.Where != nil:
		return nil, notice.New(design.NoRowChosen, "no row of %s meets the condition %s; text is matched exactly, in its case", t.Name(), plan.Where.Where)
	case found.Rows == 0:
		return nil, notice.New(NoRows, "%s has a header but no rows", t.Name())
	}
	d := &Drift{
		Fit: fit.Name, Table: t.Label(), Fingerprint: found.Fingerprint, Rows: found.Rows, Scored: found.Scored, Limits: limits,
		MeanP: Figure(found.Expected / found.Weight), FittedMeanP: reference.MeanP, Predictors: []Shift{}, Remarks: notice.Remarks{Warnings: []string{}},
	}
	if !overview.Whole {
		d.Sample = overview.Rows
	}
	inputs, _ := fit.watched()
	for j, spread := range reference.Predictors {
		exactMissing, exactBins := overview.Whole, overview.Whole
		if !overview.Whole {
			spread, exactMissing, exactBins = inputs[j].sharpen(spread)
		}
		s := limits.shift(spread, found.Columns[j], found)
		s.MissingEstimated, s.BinsEstimated = !exactMissing, !exactBins
		d.Predictors = append(d.Predictors, s)
	}
	slices.SortStableFunc(d.Predictors, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(oneIf(len(b.Past) > 0), oneIf(len(a.Past) > 0)), cmp.Compare(b.PSI, a.PSI))
	})
	d.Prediction = limits.shift(reference.Score, found.Columns[len(reference.Predictors)], found)
	d.Prediction.Name, d.Prediction.BinsEstimated = predictionName, !overview.Whole
	d.Note(t.Notes()...)
	d.Note(fit.weighting(Choice{}, false).notes(DriftTakenWhole)...)
	d.decide(found.Weight)
	return d, nil
}

// leastShare stands in for an empty bin's, whose logarithm is infinite.
const leastShare = 1e-4

func (l Limits) shift(was Spread, now Binned, all Drifted) Shift {
	s := Shift{Name: was.Name, Missing: float64(now.Lacking) / float64(all.Rows), FittedMissing: was.Missing, UnseenLevels: now.Strangers, Past: []string{}, Bins: []Bin{}}
	present := floats.Sum(now.Bins) + now.Unseen
	if now.Missing > 0 {
		s.Missing = now.Missing / (now.Missing + present)
	}
	if present > 0 {
		s.Unseen, s.OutOfRange = (1-s.Missing)*now.Unseen/present, (1-s.Missing)*now.Outside/present
	}
	usual := min(was.Novel*(1-was.Missing), s.Unseen)
	for k, share := range now.shares() {
		s.Bins = append(s.Bins, Bin{was.label(k), (1 - was.Missing - usual) * was.Shares[k], (1 - s.Missing) * share})
	}
	s.Bins = slices.DeleteFunc(append(s.Bins, Bin{"(unseen)", usual, s.Unseen}, Bin{"(missing)", was.Missing, s.Missing}), func(b Bin) bool { return b.Fitted+b.New == 0 })
	for _, b := range s.Bins {
		before, after := max(b.Fitted, leastShare), max(b.New, leastShare)
		s.PSI += Figure((after - before) * math.Log(after/before))
	}
	if present == 0 && s.Missing < 1 { // other columns left no row to count
		s.PSI, s.Bins = Figure(math.NaN()), s.Bins[:0]
	}
	for i, past := range []bool{float64(s.PSI) > l.PSI, s.Missing-s.FittedMissing > l.Share, s.Unseen-usual > l.Share, s.OutOfRange > l.Share} {
		if past {
			s.Past = append(s.Past, []string{"psi", flagMissing, flagUnseen, flagOutside}[i])
		}
	}
	return s
}

func (s Spread) label(bin int) string {
	switch {
	case s.Levels != nil && len(s.Levels[bin]) == 0:
		return "(other)"
	case s.Levels != nil && len(s.Levels[bin]) > 3:
		return fmt.Sprintf("%s and %d more", words.List(s.Levels[bin][:2]), len(s.Levels[bin])-2)
	case s.Levels != nil:
		return words.List(s.Levels[bin])
	case len(s.Breaks) == 0:
		return "any"
	}
	ends := s.ends()
	switch bin {
	case 0:
		return "up to " + ends[0]
	case len(ends):
		return "over " + ends[bin-1]
	}
	return "(" + ends[bin-1] + ", " + ends[bin] + "]"
}

// ends spells the breaks with four digits, or with as many as tell them apart. Whole numbers keep all theirs.
func (s Spread) ends() []string {
	ends := make([]string, len(s.Breaks))
	for digits := 4; digits <= 17; digits++ {
		for i, v := range s.Breaks {
			if v != math.Trunc(v) {
				v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // it was just written
			}
			ends[i] = table.FormatNumber(v)
		}
		if len(slices.Compact(slices.Clone(ends))) == len(ends) {
			break
		}
	}
	return ends
}

// decide also warns if so few observations could pass the limit by chance. With no drift, n times the index is
// about χ² with a degree of freedom for each bin but one (Yurdakul and Naranjo 2020).
func (d *Drift) decide(observations float64) {
	var past []string
	bins := len(d.Prediction.Bins)
	for _, s := range d.Predictors {
		if bins = max(bins, len(s.Bins)); len(s.Past) > 0 {
			past = append(past, s.Name)
		}
	}
	if len(d.Prediction.Past) > 0 {
		past = slices.Insert(past, 0, "the predicted probability")
	}
	limits := fmt.Sprintf("a stability index of %v, or %.3g%% of the cells newly missing, unseen or out of range", d.PSI, 100*d.Share)
	if d.Drifted, d.Verdict = past != nil, "Nothing has drifted past the limits: "+limits+"."; d.Drifted {
		d.Verdict = fmt.Sprintf("The rows have drifted: %s. The limits are %s.", words.List(past), limits)
	}
	if chance := (distuv.ChiSquared{K: float64(max(bins-1, 1))}).Quantile(0.99) / observations; observations > 0 && chance > d.PSI {
		d.Warn(notice.New(FewRows, "With only %s, chance alone can take an index past the limit. Gather more rows before you act on it.", words.Count(math.Round(observations), "observation")))
	}
}
