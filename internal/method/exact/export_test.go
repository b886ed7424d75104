package exact

import (
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// FirstCentre is where Fit would make its first sketch.
func FirstCentre(data round.Data, surveyed *survey.Survey, settings fitted.Settings) (gevmodel.Mode, error) {
	return newFitter(data, surveyed, settings).firstCentre()
}

// FitFrom is Fit, except that the test chooses the first sketch's centre, given the subsample's modes.
func FitFrom(data round.Data, surveyed *survey.Survey, settings fitted.Settings, choose func([]gevmodel.Mode) gevmodel.Mode) (*fitted.Posterior, error) {
	f := newFitter(data, surveyed, settings)
	first, err := f.scan(surveyed.Subsample.Rows)
	if err != nil {
		return nil, err
	}
	return f.fitFrom(choose(first.modes))
}
