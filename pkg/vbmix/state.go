package vbmix

// This file holds the variational parameters, as one vector that can be extrapolated:
// any finite values describe a distribution.

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

type state struct {
	values        []float64
	components, d int
	features      int // 0 unless the method is Features
}

// part is a view of one component. Roots are upper triangular, and stored by row.
type part struct {
	logAlpha   *float64
	mean, root []float64 // q(w) = N(mean, root'root)
	// The features' mean, and the root of their expected precision. The other two
	// parameters of their Normal-Wishart distribution follow from α.
	center, precisionRoot []float64
}

func (p *problem) newState() state {
	s := state{components: p.Components, d: p.d}
	if p.Method == Features {
		s.features = p.d - 1
	}
	s.values = make([]float64, s.components*(1+s.d*(1+s.d)+s.features*(1+s.features)))
	return s
}

func (s state) component(k int) part {
	rest := s.values[k*len(s.values)/s.components:]
	next := func(n int) (taken []float64) {
		taken, rest = rest[:n], rest[n:]
		return taken
	}
	return part{&next(1)[0], next(s.d), next(s.d * s.d), next(s.features), next(s.features * s.features)}
}

func (c part) alpha() float64 { return math.Exp(*c.logAlpha) }

func (s state) totalAlpha() (total float64) {
	for k := range s.components {
		total += s.component(k).alpha()
	}
	return total
}

// dirichlet returns E ln πₖ, and the divergence of q(π) from the flat prior.
func (s state) dirichlet() (logShares []float64, divergence float64) {
	total := s.totalAlpha()
	divergence = logGamma(total) - logGamma(float64(s.components))
	for k := range s.components {
		alpha := s.component(k).alpha()
		logShares = append(logShares, mathext.Digamma(alpha)-mathext.Digamma(total))
		divergence += (alpha-1)*logShares[k] - logGamma(alpha)
	}
	return logShares, divergence
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// logDeterminant returns ln det R'R.
func logDeterminant(root []float64, d int) (sum float64) {
	for j := range d {
		sum += 2 * math.Log(math.Abs(root[j*d+j]))
	}
	return sum
}

// setRoot stores the root of a, and reports whether a is positive definite.
func setRoot(dst []float64, a *mat.SymDense) bool {
	root, ok := symmetric.Root(a)
	if ok {
		copy(dst, root.RawTriangular().Data)
	}
	return ok
}

// setInverseRoot stores the root of a⁻¹, and reports whether a is positive definite.
func setInverseRoot(dst []float64, a *mat.SymDense) bool {
	inverse, ok := symmetric.Inverse(a)
	return ok && setRoot(dst, inverse)
}

func square(root []float64, d int) *mat.SymDense {
	var product mat.SymDense
	product.SymOuterK(1, mat.NewDense(d, d, root).T())
	return &product
}

func (s state) export() ([]Component, error) {
	components := make([]Component, s.components)
	for k := range components {
		c := s.component(k)
		components[k] = Component{
			Share: c.alpha() / s.totalAlpha(), Concentration: c.alpha(),
			Mean: slices.Clone(c.mean), Covariance: symmetric.ToRows(square(c.root, s.d)),
		}
		if s.features > 0 {
			covariance, ok := symmetric.Inverse(square(c.precisionRoot, s.features))
			if !ok {
				return nil, errBreakdown
			}
			components[k].FeatureMean, components[k].FeatureCovariance = slices.Clone(c.center), symmetric.ToRows(covariance)
		}
	}
	slices.SortStableFunc(components, func(a, b Component) int { return cmp.Compare(b.Share, a.Share) })
	return components, nil
}

func (p *problem) stateOf(components []Component) (state, error) {
	s := p.newState()
	for k, from := range components {
		c := s.component(k)
		*c.logAlpha = math.Log(from.Concentration)
		copy(c.mean, from.Mean)
		copy(c.center, from.FeatureMean)
		covariance, ok := symmetric.FromRows(from.Covariance, s.d)
		ok = ok && len(from.Mean) == s.d && setRoot(c.root, covariance)
		if ok && s.features > 0 {
			covariance, ok = symmetric.FromRows(from.FeatureCovariance, s.features)
			ok = ok && len(from.FeatureMean) == s.features && setInverseRoot(c.precisionRoot, covariance)
		}
		if !ok || !vec.AllFinite(s.values) {
			return s, errors.New("each component of From needs a positive concentration, and means and positive definite covariances that match the columns")
		}
	}
	return s, nil
}
