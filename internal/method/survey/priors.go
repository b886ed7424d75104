package survey

// This file holds the steps of the default priors that take a quick fit to the subsample.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// eventsForShape, for each coefficient, is the least of the rarer outcome at which ξ is estimated. With
// fewer, the posterior has narrow spikes at a large ξ, where a wall cuts a few events off from all the other rows.
const eventsForShape = 20

// setPriors takes the family as the user gave it, so that only defaults are changed.
func (s *Survey) setPriors(spec *design.Spec, asked design.Family) (err error) {
	rows := s.Subsample.Rows
	if s.Model, err = design.NewModel(spec, asked, rows, s.env.Workers); err != nil || asked.Priors == design.PlainPriors {
		return err
	}
	family, coefficients := &s.Model.Family, 1+len(s.Model.Slopes)
	if rarer := min(s.Census.Events, s.Census.NonEvents); family.EstimatesXi() && asked.ShapeSD == 0 && rarer < eventsForShape*float64(coefficients) {
		family.Xi, family.XiHeld = new(0.0), true
	}
	wantsHazard := family.HasWalls() && family.LogHazard == nil
	if !wantsHazard && asked.InterceptSD != 0 && asked.SlopeSD != 0 {
		return nil
	}
	model, mode, err := QuickFit(s.Model.ConfigIn(s.env), rows)
	if err != nil {
		return err
	}
	isDefault := func(j int) bool { return j == 0 && asked.InterceptSD == 0 || j > 0 && asked.SlopeSD == 0 }
	if s.yieldToData(rows, mode, isDefault) && wantsHazard {
		if model, mode, err = QuickFit(s.Model.ConfigIn(s.env), rows); err != nil {
			return err
		}
	}
	if wantsHazard {
		family.LogHazard = new(0.0)
		if h := model.TypicalLogHazard(mode); math.Abs(h) < 100 { // not so only if no row has any leverage
			*family.LogHazard = h
		}
	}
	return nil
}

// QuickFit finds the one mode of a model, with cloglog in place of the GEV link.
func QuickFit(config gevmodel.Config, rows ...*gevmodel.Rows) (*gevmodel.Model, gevmodel.Mode, error) {
	if config.Link == gevmodel.GEV {
		config.Link = gevmodel.Cloglog
	}
	model, err := gevmodel.New(config, rows...)
	if err != nil {
		return nil, gevmodel.Mode{}, err
	}
	mode, err := model.RoughMode()
	return model, mode, err
}

const (
	// Strained is the distance from 0, in prior sds, at which a coefficient may be held back by its prior.
	Strained = 2
	// Determined is the distance from 0, in its own sds, at which the data alone have fixed it. Under separation they never do.
	Determined = 5
)

// yieldToData widens each default prior that holds back a coefficient which the data determine, to twice
// that coefficient. No scale can rule this out, as the events may all lie within a sliver of a column's range.
func (s *Survey) yieldToData(rows *gevmodel.Rows, mode gevmodel.Mode, isDefault func(index int) bool) (widened bool) {
	const loosening, mostLoosenings = 30, 4
	config := s.Model.ConfigIn(s.env)
	usual := slices.Clone(config.Prior.SD)
	for range mostLoosenings {
		loosened := false
		for j, sd := range config.Prior.SD {
			if isDefault(j) && math.Abs(mode.Theta[j]) > Strained*sd {
				config.Prior.SD[j], loosened = loosening*sd, true
			}
		}
		if !loosened {
			break
		}
		_, freer, err := QuickFit(config, rows)
		if err != nil {
			return false
		}
		mode = freer
	}
	var listed []string
	for j, name := range s.Model.Parameters().ThetaNames()[:len(usual)] {
		if size := math.Abs(mode.Theta[j]); config.Prior.SD[j] > usual[j] && size > usual[j] && size > Determined*math.Sqrt(mode.Covariance.At(j, j)) {
			s.Model.SetPriorSD(j, 2*size)
			listed = append(listed, name)
		}
	}
	if listed != nil {
		s.Note(notice.New(PriorWidened, "The data lie far outside the default prior, so it was widened for: %s.", words.List(listed)).With(listed...))
	}
	return listed != nil
}
