package survey

// This file gives what a fit saves of its table.

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/model/fitted"
)

// Data describes the table, but for its paths.
func (s *Survey) Data() fitted.Data {
	data := fitted.Data{Census: s.Census, Print: s.print, Ranges: s.ranges, Subsample: s.Subsample}
	if kept := s.Model.Spec.Kept(); kept < 1 {
		population := *s.Subsample.Rows
		population.NonEvents = floats.ScaleTo(make([]float64, population.Len()), 1/kept, population.NonEvents)
		data.PopulationMeans = design.Measure(&population).Means
	}
	return data
}

// Prints holds one for each value of the outcome. Which is the event is not known until the profile ends.
type Prints map[string]fingerprint.Print

func printsOf(hashes []uint64, strata map[string]*design.Stratum) Prints {
	prints := Prints{}
	for key, stratum := range strata {
		prints[key] = fingerprint.Of(table.Pick(hashes, stratum.Rows))
	}
	return prints
}

func (p Prints) merge(next Prints) {
	for key, other := range next {
		if own, found := p[key]; found || len(p) < 2 { // a third value will stop the run anyway
			own.Merge(other)
			p[key] = own
		}
	}
}

// print joins the outcomes' prints, once a complete spec can tell the event.
func (p Profiled) print(spec *design.Spec) (all fingerprint.Print, err error) {
	for key, own := range p.Prints {
		sample := p.Strata[key]
		if sample == nil || len(sample.Batches) == 0 {
			continue
		}
		row, err := spec.Chosen().Encode(sample.Batches[0].Rows.Take([]int{0}))
		if err != nil {
			return all, err
		}
		if row.Events[0] > 0 {
			own.Least[0], own.Least[1] = own.Least[1], own.Least[0]
		}
		all.Merge(own)
	}
	return all, nil
}
