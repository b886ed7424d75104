package exact

import (
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// FitFrom is Fit, except that the test chooses the first sketch's centre, given the subsample's modes.
func FitFrom(data round.Data, surveyed *survey.Survey, family design.Family, settings fitted.Settings, choose func([]gevmodel.Mode) gevmodel.Mode) (*fitted.Posterior, error) {
	f, err := newFitter(data, surveyed, family, settings, nil)
	if err != nil {
		return nil, err
	}
	first, err := f.scan(surveyed.Subsample.Weighted())
	if err != nil {
		return nil, err
	}
	return f.fitFrom(choose(first.modes))
}
