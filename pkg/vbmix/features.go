package vbmix

// This file holds the Normal-Wishart distribution of a component's p features z. With
// N = Σ r rows it has β = 1 + N, ν = p + 2 + N, mean c = Σ rz/β and inverse scale
// V = I + Σ rzz' − βcc'. The expected precision is νV⁻¹.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
)

func priorFreedom(p int) float64 { return float64(p + 2) }

func (c part) freedom() float64 { return priorFreedom(len(c.center)) + c.alpha() - 1 }

// normalWishart returns the expected log density of a row at the component's mean, and the divergence from the prior.
func (c part) normalWishart() (logDensity, divergence float64) {
	n := len(c.center)
	p, beta, nu, nu0 := float64(n), c.alpha(), c.freedom(), priorFreedom(n)
	logDetV := p*math.Log(nu) - logDeterminant(c.precisionRoot, n)
	var digammas, distance float64
	for j := range n {
		digammas += mathext.Digamma((nu - float64(j)) / 2)
		divergence += logGamma((nu0-float64(j))/2) - logGamma((nu-float64(j))/2)
		distance += math.Pow(floats.Dot(c.precisionRoot[j*n:][:n], c.center), 2)
	}
	trace := floats.Dot(c.precisionRoot, c.precisionRoot)
	divergence += (p/beta - p + p*math.Log(beta) + distance + nu0*logDetV + trace - nu*p + (nu-nu0)*digammas) / 2
	return (digammas - p*math.Log(math.Pi) - logDetV - p/beta) / 2, divergence
}

// updateFeatures follows the update of α.
func (c part) updateFeatures(sums statistics) (ok bool) {
	p, beta := len(c.center), c.alpha()
	floats.ScaleTo(c.center, 1/beta, sums.moments[1:1+p])
	covariance := mat.NewSymDense(p, nil)
	for i := range p {
		sums.moments[(i+1)*(p+2)]++
		for j := i; j < p; j++ {
			covariance.SetSym(i, j, (sums.moments[(i+1)*(p+1)+j+1]-beta*c.center[i]*c.center[j])/c.freedom())
		}
	}
	return setInverseRoot(c.precisionRoot, covariance)
}
