package mixture

// This file turns a normal approximation into estimates in the user's units.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// z95 is the 97.5% point of the standard normal distribution.
const z95 = 1.959963984540054

// posterior holds what a method knows, in the form of fitted.Mixture. Of the estimates, only the weights' means are set.
type posterior struct {
	components []fitted.Component
	covariance *mat.SymDense
}

func fallingOrder(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	return order
}

func (p *posterior) summarise(m *fitted.Mixture) {
	basis, parameters := basisOf(m.Model), m.Model.Parameters()
	d := basis.width()
	toUnits := basis.change(identityBasis(d), 1, 0)
	for k, c := range p.components {
		means := apply(toUnits, c.Standardised)
		covariance := symmetric.Sandwich(toUnits, p.covariance.SliceSym(k*d, (k+1)*d).(*mat.SymDense))
		for _, j := range parameters.Indexes {
			sd := math.Sqrt(max(covariance.At(j, j), 0))
			c.Coefficients = append(c.Coefficients, fitted.Estimate{Mean: means[j], SD: sd, Lower: means[j] - z95*sd, Upper: means[j] + z95*sd})
		}
		at := len(p.components)*d + k
		c.Weight.SD = math.Sqrt(max(p.covariance.At(at, at), 0))
		c.Weight.Lower, c.Weight.Upper = logitInterval(c.Weight.Mean, 1-c.Weight.Mean, c.Weight.SD)
		m.Components = append(m.Components, c)
	}
	m.Covariance = symmetric.ToRows(p.covariance)
}

// logitInterval is the 95% interval of a probability p = 1 − q, by the delta method on its log odds.
func logitInterval(p, q, sd float64) (lower, upper float64) {
	if p*q == 0 {
		return p, p
	}
	factor := math.Exp(-min(z95*sd/(p*q), 700))
	return p * factor / (p*factor + q), p / (p + q*factor)
}
