package score

// This file adds up how well probabilities foretold outcomes. A weight or a trial is one more observation.

import (
	"encoding/json"
	"math"

	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Figure is a result that may be undefined, and is then null in JSON.
type Figure float64

// MarshalJSON writes a number or null.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !vec.IsFinite(float64(f)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON reads null as NaN.
func (f *Figure) UnmarshalJSON(text []byte) error {
	*f = Figure(math.NaN())
	return json.Unmarshal(text, (*float64)(f))
}

// Sums merge across blocks and splits. LogLoss and Brier are by outcome.
type Sums struct {
	Rows    int64            `json:"rows"`
	LogLoss [2]float64       `json:"log_loss"`
	Brier   [2]float64       `json:"brier"`
	Ranking Ranking          `json:"ranking"`
	Groups  map[string]Tally `json:"groups"`
	// Acted is the rows above the threshold of a decision.
	Acted Tally `json:"acted"`
}

func newSums() Sums { return Sums{Ranking: Ranking{}, Groups: map[string]Tally{}} }

// addRow returns the row's own tally.
func (s *Sums) addRow(rows *gevmodel.Rows, f forecast, i int, floor float64) Tally {
	return s.addCounts([2]float64{nonEvent: rows.NonEvents[i], event: rows.Events[i]}, [2]float64{nonEvent: f.nonEvent[i], event: f.event[i]}, floor)
}

// addCounts takes a row's count and probability of each outcome.
func (s *Sums) addCounts(counts, p [2]float64, floor float64) Tally {
	tally := Tally{Observations: counts}
	p = [2]float64{floored(p[0], floor), floored(p[1], floor)}
	for outcome, count := range tally.Observations {
		if count > 0 {
			s.LogLoss[outcome] -= count * math.Log(p[outcome])
			s.Brier[outcome] += count * p[1-outcome] * p[1-outcome]
			tally.Expected[outcome] = count * p[event]
		}
	}
	key := bucket(p[event], p[nonEvent])
	s.Rows, s.Ranking[key] = s.Rows+1, s.Ranking[key].plus(tally)
	return tally
}

func (s *Sums) add(next Sums) {
	s.Rows, s.Acted = s.Rows+next.Rows, s.Acted.plus(next.Acted)
	for outcome := range s.LogLoss {
		s.LogLoss[outcome] += next.LogLoss[outcome]
		s.Brier[outcome] += next.Brier[outcome]
	}
	for key, tally := range next.Ranking {
		s.Ranking[key] = s.Ranking[key].plus(tally)
	}
	for name, tally := range next.Groups {
		s.Groups[name] = s.Groups[name].plus(tally)
	}
}

// Scores are the figures that sum up a set of probabilities.
type Scores struct {
	LogLoss          Figure  `json:"log_loss"`
	Brier            Figure  `json:"brier"`
	AUC              Figure  `json:"auc"`
	AveragePrecision Figure  `json:"average_precision"`
	Expected         float64 `json:"expected_events"`
}

// Metrics sets a model's scores beside those of giving every row the fit's base rate.
type Metrics struct {
	Observations float64  `json:"observations"`
	Observed     float64  `json:"observed_events"`
	Model        Scores   `json:"model"`
	BaseRate     Scores   `json:"base_rate"`
	Top          []Top    `json:"top"`
	Calibration  []Counts `json:"calibration"`
}

const calibrationBins = 10

// metrics describes the population of which the rows kept a share of the non-events.
func (s *Sums) metrics(rate, kept float64, shares []float64) Metrics {
	falling := s.Ranking.falling(kept)
	var total Counts
	for _, b := range falling {
		total = total.plus(b)
	}
	n, seen := total.Observations, total.Observed/total.Observations
	auc, precision := areas(falling, total)
	baseAUC, basePrecision := areas([]Counts{total}, total)
	m := Metrics{
		Observations: n, Observed: total.Observed, Calibration: calibration(falling, total, calibrationBins),
		Model: Scores{Figure(inPopulation(s.LogLoss, kept) / n), Figure(inPopulation(s.Brier, kept) / n), Figure(auc), Figure(precision), total.Expected},
		BaseRate: Scores{
			Figure(-seen*math.Log(rate) - (1-seen)*math.Log1p(-rate)), Figure(seen*(1-rate)*(1-rate) + (1-seen)*rate*rate),
			Figure(baseAUC), Figure(basePrecision), rate * n,
		},
	}
	for _, share := range shares {
		m.Top = append(m.Top, top(falling, total, share))
	}
	return m
}

// metricsOf judges the fit on rows that stand for the fitted table, and describes the given top shares of them.
func (f *Fit) metricsOf(rows *gevmodel.Rows, forecast forecast, shares []float64) Metrics {
	sums := newSums()
	for i := range rows.Len() {
		sums.addRow(rows, forecast, i, 0)
	}
	return sums.metrics(f.baseRate(), f.Model.Spec.Kept(), shares)
}
