package mixture

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/vbmix"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6f, want %.6f ± %g", what, got, want, tolerance)
	}
}

func rowsOf(data vbmix.Data) *gevmodel.Rows {
	n := len(data.Events)
	rows := &gevmodel.Rows{Columns: data.Columns, Events: make([]float64, n), NonEvents: make([]float64, n)}
	for i, event := range data.Events {
		if event {
			rows.Events[i] = 1
		} else {
			rows.NonEvents[i] = 1
		}
	}
	return rows
}

func posteriorAt(theta Theta, rows *gevmodel.Rows) point {
	return sumsOver(theta, identityBasis(theta.width()), rows, true).point(theta).withPrior(DefaultPriorSD)
}

func TestModeOfFixture(t *testing.T) {
	rows, c := rowsOf(mixturetest.Fixture()), newClimb(Theta{2, []float64{0, 1, 0, 0, 0, 1, 0}})
	near(t, "the events", floats.Sum(rows.Events), 487, 0)
	for range 30 {
		c.advance(posteriorAt(c.next, rows))
	}
	near(t, "the first log posterior", c.trace[0], -640.637704, 1e-5)
	near(t, "the last log posterior", c.best.value, -573.646999, 1e-5)
	p, err := c.laplace()
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the share", p.components[0].Weight.Mean, 0.686096, 1e-5)
	near(t, "the share's sd", math.Sqrt(p.covariance.At(6, 6)), 0.028211, 1e-5)
	for j, want := range []float64{0.434642, 2.464178, -1.353339} {
		near(t, "a coefficient", p.components[0].Standardised[j], want, 1e-5)
	}
}

func threeComponents() Theta {
	return Theta{3, []float64{0.3, 1, -0.5, -1, 0.2, 0.7, 0.5, -1.5, 0.1, 0.4, -0.3}}
}

func TestDerivatives(t *testing.T) {
	rows, theta := rowsOf(mixturetest.Fixture()), threeComponents()
	rows.Offset = floats.MulTo(make([]float64, rows.Len()), rows.Columns[0], rows.Columns[1])
	floats.Scale(2.5, rows.Events)
	at := func(values []float64) point { return posteriorAt(Theta{3, values}, rows) }
	p, size := at(theta.Values), len(theta.Values)
	gradient := fd.Gradient(nil, func(v []float64) float64 { return at(v).value }, theta.Values, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(p.gradient, gradient, 1e-6) {
		t.Errorf("the gradient is %v, and by differences %v", p.gradient, gradient)
	}
	observed := mat.NewDense(size, size, nil)
	fd.Jacobian(observed, func(dst, v []float64) { floats.ScaleTo(dst, -1, at(v).gradient) }, theta.Values, &fd.JacobianSettings{Formula: fd.Central})
	if !mat.EqualApprox(p.observed, observed, 1e-6) {
		t.Errorf("the observed information is\n%.4f\nand by differences\n%.4f", mat.Formatted(p.observed), mat.Formatted(observed))
	}
}

// When each outcome has the weight of its probability, the two informations are equal.
func TestExpectedInformationIsTheMeanOfTheObserved(t *testing.T) {
	data, theta := mixturetest.Fixture(), threeComponents()
	n := len(data.Events)
	rows := &gevmodel.Rows{Events: make([]float64, 2*n), NonEvents: make([]float64, 2*n)}
	rows.Columns = [][]float64{slices.Repeat(data.Columns[0], 2), slices.Repeat(data.Columns[1], 2)}
	for i := range n {
		for k, share := range theta.shares() {
			rows.Events[i] += share / (1 + math.Exp(-floats.Dot(theta.coefficients(k), []float64{1, data.Columns[0][i], data.Columns[1][i]})))
		}
		rows.NonEvents[n+i] = 1 - rows.Events[i]
	}
	if p := posteriorAt(theta, rows); !mat.EqualApprox(p.expected, p.observed, 1e-9) {
		t.Errorf("expected\n%.4f\nobserved\n%.4f", mat.Formatted(p.expected), mat.Formatted(p.observed))
	}
}

func TestRebasedEqualsEvaluatedAfresh(t *testing.T) {
	rows, theta := rowsOf(mixturetest.Fixture()), threeComponents()
	from, to := Basis{[]float64{0.2, -1}, []float64{2, 0.5}}, Basis{[]float64{-3, 0.1}, []float64{0.7, 4}}
	got := sumsOver(theta, from, rows, true).point(theta).rebased(from, to)
	want := sumsOver(got.theta, to, rows, true).point(got.theta)
	near(t, "the log-likelihood", got.value, want.value, 1e-8)
	if !floats.EqualApprox(got.gradient, want.gradient, 1e-8) || !mat.EqualApprox(got.expected, want.expected, 1e-8) || !mat.EqualApprox(got.observed, want.observed, 1e-8) {
		t.Error("the derivatives differ")
	}
}
