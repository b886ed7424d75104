package mixture

// This file keeps a default prior from holding back a coefficient that the data determine.

import (
	"math"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
)

// yieldToData fits again under a wider prior if a coefficient strains the default, and the data then determine it.
// Under separation they do not, and the first fit stands. Fisher scoring decides, as variational sds are too small.
func yieldToData(engine round.Engine, request design.Request, first *fitted.Mixture) (*fitted.Mixture, error) {
	const mostWidenings, widening = 3, 4
	settings, trial := first.Settings, first.Settings
	if settings.Method != fitted.Fisher {
		trial.Method, trial.Bound, trial.Membership, trial.MaxPasses = fitted.Fisher, "", fitted.Constant, 0
		trial = Defaults(trial, settings.SubsampleOnly)
	}
	kept := first
	for range mostWidenings {
		size, _ := largestCoefficient(kept)
		if size <= survey.Strained*kept.Settings.PriorSD {
			break
		}
		trial.PriorSD = widening * size
		wider, err := fitWithPrior(engine, request, trial)
		if err != nil {
			return nil, err
		}
		if size, sd := largestCoefficient(wider); size <= survey.Determined*sd {
			break
		}
		kept = wider
	}
	if kept == first {
		first.Diagnostics.Passes = engine.Passes()
		return first, nil
	}
	if settings.PriorSD = kept.Settings.PriorSD; settings.Method != fitted.Fisher {
		var err error
		if kept, err = fitWithPrior(engine, request, settings); err != nil {
			return nil, err
		}
	}
	kept.Diagnostics.Note(notice.New(survey.PriorWidened, "The default prior's sd was widened to %.3g, as the data lie far outside it.", settings.PriorSD))
	return kept, nil
}

// largestCoefficient is on the prior's scale. It passes over the components with few of the
// rarer outcome, since those often separate by chance.
func largestCoefficient(m *fitted.Mixture) (size, sd float64) {
	const fewest = 200
	for k, c := range m.Components {
		for j, w := range c.Standardised {
			if at := k*len(c.Standardised) + j; math.Abs(w) > size && c.Weight.Mean*min(m.Data.Events, m.Data.NonEvents) >= fewest {
				size, sd = math.Abs(w), math.Sqrt(m.Covariance[at][at])
			}
		}
	}
	return size, sd
}
