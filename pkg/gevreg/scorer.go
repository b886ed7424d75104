package gevreg

// This file scores one row at a time.

import (
	"math"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/score"
)

// Scorer holds all that depends only on a Model, so that a row takes microseconds. It is safe for concurrent use.
type Scorer struct {
	scorer *score.Scorer
	reader *table.RowReader
}

// Scorer prepares to score rows as Predict would. As with Fit, a model that failed a diagnostic
// gives both a Scorer and an error with the code FailedDiagnostic.
func (m *Model) Scorer(options Scoring) (_ *Scorer, err error) {
	defer asNotice(&err)
	scoring, rules, err := options.forPredicting(&option.Check{}, m)
	if err != nil {
		return nil, err
	}
	s, marks := &Scorer{scorer: scoring.Scorer(rules, false)}, table.Options{}
	marks.MissingLike(m.data().Options)
	if s.reader, err = table.NewRowReader(s.scorer.Columns(), marks); err != nil {
		return nil, err
	}
	return s, m.remarks().Err()
}

// Columns lists the names that a Row needs, as the fitted table spelt them.
func (s *Scorer) Columns() (names []string) {
	for _, column := range s.scorer.Columns() {
		names = append(names, column.Name)
	}
	return names
}

// Row holds a cell, in one of its maps, for each of a Scorer's Columns. NaN and "" are missing.
type Row struct {
	Numbers map[string]float64
	Texts   map[string]string
}

// Prediction is the probability of the event, and the ends of its central 95%.
type Prediction struct {
	P, Lower, Upper float64
	// Unseen says that Scoring.Unseen stood in for a level that the fit never saw.
	Unseen bool
	// Flags and Explanation are as in Predictions.
	Flags       string
	Explanation *Explanation
}

// Score gives an error with the code NotScored for a row that Predict would leave empty.
// With any error the numbers are NaN, and so cannot pass for a low risk.
func (s *Scorer) Score(row Row) (_ Prediction, err error) {
	defer asNotice(&err)
	none := Prediction{P: math.NaN(), Lower: math.NaN(), Upper: math.NaN()}
	block, absent := s.reader.Block(row.Numbers, row.Texts)
	if block == nil {
		return none, notice.New(AbsentColumn, "the row has no cell for %s; give NaN or an empty text if it is missing", words.Quote(absent)).In(absent)
	}
	found, err := s.scorer.Score(block)
	switch {
	case err != nil:
		return none, err
	case found.Empty > 0:
		return none, s.whyEmpty(block)
	}
	p := Prediction{P: found.P[0], Lower: found.Lower[0], Upper: found.Upper[0], Unseen: found.Unseen > 0, Flags: found.Flags[0]}
	if found.Explanations != nil {
		p.Explanation = found.Explanations[0]
	}
	return p, nil
}

func (s *Scorer) whyEmpty(row *table.Block) error {
	var missing []string
	for i, name := range s.Columns() {
		if row.Columns[i].IsMissing(0) {
			missing = append(missing, name)
		}
	}
	if missing == nil {
		return notice.New(NotScored, "the row has a level that the fit never saw")
	}
	return notice.New(NotScored, "the row cannot be scored, and lacks %s", words.QuoteAll(missing)).With(missing...)
}
