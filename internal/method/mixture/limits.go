package mixture

// This file refuses mixtures that the table cannot support.

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/fitted"
)

const (
	// MostComponents is far above what a yes/no outcome can identify.
	MostComponents = 20
	// mostParameters keeps a fit to minutes: a pass costs their square for each row.
	mostParameters     = 600
	rowsPerParameter   = 5
	eventsPerComponent = 2
)

// obstacle says why the table cannot support so many components, or returns "".
func (f *fitter) obstacle(components int) string {
	parameters, census := components*(f.basis.width()+1)-1, f.survey.Census
	switch {
	case parameters > mostParameters:
		return fmt.Sprintf("that makes %s parameters, and the limit for a mixture is %d", words.Number(parameters), mostParameters)
	case f.total() < float64(rowsPerParameter*parameters) || census.Used < int64(components):
		return fmt.Sprintf("that makes %s, each of which needs %d rows, and there are %s",
			words.Count(parameters, "parameter"), rowsPerParameter, words.Number(min(f.total(), float64(census.Used))))
	case min(census.Events, census.NonEvents) < float64(eventsPerComponent*components):
		return fmt.Sprintf("each needs %d rows of either outcome, and the rarer outcome has %s", eventsPerComponent, words.Number(min(census.Events, census.NonEvents)))
	}
	return ""
}

// chooseCounts adds to a fixed number of components one fewer, which shows whether the last is needed.
func (f *fitter) chooseCounts() error {
	asked := f.settings.Components
	most := asked
	for most > 0 && f.obstacle(most) != "" {
		most--
	}
	switch {
	case most == 0:
		return notice.New(TooManyComponents, "the table cannot support even 1 component: %s; leave terms out of the formula", f.obstacle(1)).With("0")
	case most < asked && !f.settings.Auto:
		return notice.New(TooManyComponents, "the table cannot support %d components: %s", asked, f.obstacle(asked)).With(strconv.Itoa(most))
	case most < asked:
		f.survey.Note(notice.New(ComparisonCut, "The table cannot support %d components: %s. The comparison stops at %d.", most+1, f.obstacle(most+1), most))
	}
	least := max(most-1, 1)
	if f.settings.Auto {
		least = 1
	} else if f.settings.Bound == fitted.UpperBound { // whose objective cannot compare models
		least = most
	}
	for k := least; k <= most; k++ {
		f.counts = append(f.counts, k)
	}
	return nil
}

// fewValues is the most distinct values at which a predictor is too coarse to pass for normal.
const fewValues = 6

// checkFeatures looks for predictors on whose few values the components would settle, whatever the sources are.
func (f *fitter) checkFeatures() error {
	spec := f.model.Spec
	if len(f.model.Slopes) == 0 {
		return notice.New(UnsuitedFeatures, "membership by features needs a numeric predictor; add one to the formula")
	}
	for _, feature := range spec.Features() {
		for _, o := range feature.Operands {
			if v := spec.Variables[o.Variable]; v.Levels != nil {
				return notice.New(UnsuitedFeatures, "membership by features models the predictors as normal, and %s is categorical; leave it out of the formula", v.Expr.Label()).In(v.Expr.Label())
			}
		}
	}
	columns := f.basis.dense(f.subsample).Columns
	for _, feature := range spec.Features() {
		name, values := feature.Name, columns[feature.Index-1]
		slices.Sort(values)
		median := values[len(values)/2]
		lumped := values[len(values)/4] == median && values[3*len(values)/4] == median || values[0] == median || values[len(values)-1] == median
		switch distinct := len(slices.Compact(values)); {
		case distinct <= 2:
			return notice.New(UnsuitedFeatures, "membership by features models the predictors as normal, and %s takes only %s; leave it out of the formula", name, words.Count(distinct, "value")).In(name)
		case distinct <= fewValues || lumped:
			f.survey.Warn(notice.New(CoarseFeature,
				"%s is far from normal: it has few values, or one that fills half the rows. The components may follow its values and not the sources.", name).In(name))
		}
	}
	return nil
}
