package mixture

// This file holds the round of Fisher scoring.

import (
	"iter"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

// Scoring is the round that evaluates some mixtures on all the rows.
type Scoring struct {
	Spec   *design.Spec `json:"spec"`
	Basis  Basis        `json:"basis"`
	Thetas []Theta      `json:"thetas"`
	// Measure asks for the columns' moments too.
	Measure bool `json:"measure"`
}

// Scored holds the sums for each θ.
type Scored struct {
	Sums    []Sums         `json:"sums"`
	Moments design.Moments `json:"moments"`
}

// Info names the round.
func (s Scoring) Info() round.Info { return round.Info{Name: "scoring", Columns: s.Spec.Columns} }

func (s Scoring) empty() *Scored {
	total := &Scored{}
	for _, theta := range s.Thetas {
		total.Sums = append(total.Sums, newSums(theta, true))
	}
	return total
}

func (s *Scored) merge(other *Scored) error {
	for i, sums := range other.Sums {
		s.Sums[i].merge(sums)
	}
	s.Moments.Merge(other.Moments)
	return nil
}

// Map emits the split's sums.
func (s Scoring) Map(split *round.Split, emit func(int, *Scored)) error {
	total := s.empty()
	err := round.Fold(split, func(block *table.Block) (*Scored, error) {
		rows, err := s.Spec.Encode(block)
		if err != nil {
			return nil, err
		}
		part := &Scored{}
		for _, theta := range s.Thetas {
			part.Sums = append(part.Sums, sumsOver(theta, s.Basis, rows.Rows, true))
		}
		if s.Measure {
			part.Moments = design.Measure(rows.Rows)
		}
		return part, nil
	}, total.merge)
	if err == nil {
		emit(split.Index, total)
	}
	return err
}

// Reduce adds the splits up.
func (s Scoring) Reduce(records iter.Seq2[record.Record[*Scored], error]) (*Scored, error) {
	total := s.empty()
	return total, round.Each(records, total.merge)
}
