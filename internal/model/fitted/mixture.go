package fitted

// This file defines a fitted mixture of logistic regressions.

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// Mixture is a fitted mixture, with all that produced it.
type Mixture struct {
	Data     Data            `json:"data"`
	Settings MixtureSettings `json:"settings"`
	Origin
	// Model gives the columns and the prior, which every component shares. A column is
	// standardised as (x − its centre)·PriorSD/Family.SlopeSD.
	Model      *design.Model `json:"model"`
	Components []Component   `json:"components"` // by falling weight
	// Covariance is of each component's Standardised in turn, and then of the weights.
	Covariance  [][]float64        `json:"covariance"`
	Diagnostics MixtureDiagnostics `json:"diagnostics"`
}

// A mixture's methods, bounds and kinds of membership.
const (
	Fisher      = "fisher"
	Variational = "vb"

	LowerBound = "lower"
	UpperBound = "upper"

	Constant = "constant"
	Features = "features"
)

// MixtureSettings are the user's choices.
type MixtureSettings struct {
	Method     string `json:"method"`
	Bound      string `json:"bound,omitempty"`
	Membership string `json:"membership"`
	// Components is the number asked for, or under Auto the most to try.
	Components int     `json:"components"`
	Auto       bool    `json:"auto,omitempty"`
	PriorSD    float64 `json:"prior_sd"`
	// PriorYields says that PriorSD is a default, which the data may widen.
	PriorYields   bool   `json:"-"`
	Priors        string `json:"priors,omitempty"`
	Seed          uint64 `json:"seed"`
	Starts        int    `json:"starts"`
	SubsampleRows int    `json:"subsample_rows"`
	// MaxPasses limits the rounds of Fisher scoring, or the variational updates.
	MaxPasses int `json:"max_passes"`
	// SubsampleOnly keeps a variational fit to the subsample.
	SubsampleOnly bool `json:"subsample_only,omitempty"`
}

// Component is one of the regressions.
type Component struct {
	Weight Estimate `json:"weight"`
	// Coefficients follow the order of Model.Parameters, in the user's units.
	Coefficients []Estimate `json:"coefficients"`
	// Standardised holds the intercept and the standardised columns' slopes, in the design's order.
	Standardised []float64 `json:"standardised"`
	// FeatureMean and FeatureCovariance are of the standardised columns, where membership is by Features.
	FeatureMean       []float64   `json:"feature_mean,omitempty"`
	FeatureCovariance [][]float64 `json:"feature_covariance,omitempty"`
}

// FeaturePrecisionRoot returns the R for which R'R is the inverse of FeatureCovariance, or false if there is none.
func (c Component) FeaturePrecisionRoot() (*mat.TriDense, bool) {
	matrix, ok := symmetric.FromRows(c.FeatureCovariance, len(c.FeatureMean))
	if ok {
		matrix, ok = symmetric.Inverse(matrix)
	}
	if !ok {
		return nil, false
	}
	return symmetric.Root(matrix)
}

// Estimate is a value with its sd and 95% interval.
type Estimate struct {
	Mean  float64 `json:"mean"`
	SD    float64 `json:"sd"`
	Lower float64 `json:"q2.5"`
	Upper float64 `json:"q97.5"`
}

// MixtureDiagnostics say how far to trust a mixture.
type MixtureDiagnostics struct {
	Verdict string `json:"verdict"`
	notice.Remarks

	// Passes counts the rounds over the table, and Iterations the steps in Trace, kept or not.
	Passes     int  `json:"passes"`
	Iterations int  `json:"iterations"`
	Converged  bool `json:"converged"`
	// SubsampleRows counts the rows on which the starts ran, or is 0 if they ran on all.
	SubsampleRows int `json:"subsample_rows,omitempty"`
	// Objective names what Trace and Starts hold, such as "lower bound".
	Objective string    `json:"objective"`
	Trace     []float64 `json:"trace"`
	Starts    []Start   `json:"starts"`
	// Comparison lists the numbers of components that were fitted, in rising order: the range under
	// Auto, and otherwise the number asked for and one fewer. Measure and Criterion name its Value and Score.
	Comparison []Candidate `json:"comparison"`
	Measure    string      `json:"measure"`
	Criterion  string      `json:"criterion"`
}

// Start is where one random start ended.
type Start struct {
	Objective float64   `json:"objective"`
	Weights   []float64 `json:"weights"` // falling
	Converged bool      `json:"converged"`
}

// Candidate is the best fit with one number of components.
type Candidate struct {
	Components int     `json:"components"`
	Value      float64 `json:"value"`
	// Score is Value adjusted for the number of components. Higher is better.
	Score     float64 `json:"score"`
	Converged bool    `json:"converged"`
}

// WeightName is the parameter under which a component's share is listed.
const WeightName = "weight"

// Names lists each component's coefficients. A slope that would be taken for the share gets backticks.
func (m *Mixture) Names() []string {
	names := m.Model.Parameters().Names
	if i := slices.Index(names, WeightName); i >= 0 {
		names[i] = "`" + WeightName + "`"
	}
	return names
}
