package score

// This file adds up how well probabilities foretold outcomes. A weight or a trial is one more observation.

import (
	"encoding/json"
	"math"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Figure is a result that may be infinite or undefined, and is then null in JSON.
type Figure float64

// MarshalJSON writes a number or null.
func (f Figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// Sums merge across blocks and splits.
type Sums struct {
	Rows int64 `json:"rows"`
	// Impossible counts the rows whose outcome was given probability 0. Without a floor they are not in LogLoss.
	Impossible int64             `json:"impossible"`
	LogLoss    float64           `json:"log_loss"`
	Brier      float64           `json:"brier"`
	Ranking    Ranking           `json:"ranking"`
	Groups     map[string]Counts `json:"groups"`
}

func newSums() Sums { return Sums{Ranking: Ranking{}, Groups: map[string]Counts{}} }

// addRow returns the row's own counts.
func (s *Sums) addRow(rows *gevmodel.Rows, f forecast, i int, floor float64) Counts {
	events, nonEvents := rows.Events[i], rows.NonEvents[i]
	p, q := floored(f.event[i], floor), floored(f.nonEvent[i], floor)
	s.Rows, s.Impossible = s.Rows+1, s.Impossible+oneIf(events > 0 && f.event[i] == 0 || nonEvents > 0 && f.nonEvent[i] == 0)
	if events > 0 && p > 0 {
		s.LogLoss -= events * math.Log(p)
	}
	if nonEvents > 0 && q > 0 {
		s.LogLoss -= nonEvents * math.Log(q)
	}
	s.Brier += events*q*q + nonEvents*p*p
	counts, key := Counts{events + nonEvents, events, (events + nonEvents) * p}, bucket(p, q)
	s.Ranking[key] = s.Ranking[key].plus(counts)
	return counts
}

func (s *Sums) add(next Sums) {
	s.Rows, s.Impossible, s.LogLoss, s.Brier = s.Rows+next.Rows, s.Impossible+next.Impossible, s.LogLoss+next.LogLoss, s.Brier+next.Brier
	for key, counts := range next.Ranking {
		s.Ranking[key] = s.Ranking[key].plus(counts)
	}
	for name, counts := range next.Groups {
		s.Groups[name] = s.Groups[name].plus(counts)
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

// Metrics sets a model's scores beside those of giving every row the fitted rows' event rate.
type Metrics struct {
	Observations float64  `json:"observations"`
	Observed     float64  `json:"observed_events"`
	Impossible   int64    `json:"impossible_rows"`
	Model        Scores   `json:"model"`
	BaseRate     Scores   `json:"base_rate"`
	Top          []Top    `json:"top"`
	Calibration  []Counts `json:"calibration"`
}

const calibrationBins = 10

func (s *Sums) metrics(rate, floor float64, shares []float64) Metrics {
	falling := s.Ranking.falling()
	var total Counts
	for _, b := range falling {
		total = total.plus(b)
	}
	n, seen := total.Observations, total.Observed/total.Observations
	auc, precision := areas(falling, total)
	baseAUC, basePrecision := areas([]Counts{total}, total)
	m := Metrics{
		Observations: n, Observed: total.Observed, Impossible: s.Impossible, Calibration: calibration(falling, total, calibrationBins),
		Model: Scores{Figure(s.LogLoss / n), Figure(s.Brier / n), Figure(auc), Figure(precision), total.Expected},
		BaseRate: Scores{
			Figure(-seen*math.Log(rate) - (1-seen)*math.Log1p(-rate)), Figure(seen*(1-rate)*(1-rate) + (1-seen)*rate*rate),
			Figure(baseAUC), Figure(basePrecision), rate * n,
		},
	}
	if s.Impossible > 0 && floor == 0 {
		m.Model.LogLoss = Figure(math.Inf(1))
	}
	for _, share := range shares {
		m.Top = append(m.Top, top(falling, total, share))
	}
	return m
}

func (f *Fit) eventRate() float64 { return f.Data.Events / (f.Data.Events + f.Data.NonEvents) }

// MetricsOn judges the fit on rows that are in memory, and describes the given top shares of them.
func (f *Fit) MetricsOn(rows *gevmodel.Rows, shares []float64) Metrics {
	sums, forecast := newSums(), f.forecaster().forecast(rows, false)
	for i := range rows.Len() {
		sums.addRow(rows, forecast, i, 0)
	}
	return sums.metrics(f.eventRate(), 0, shares)
}
