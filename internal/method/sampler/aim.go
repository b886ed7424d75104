package sampler

// This file brings a posterior and its normal approximation close enough that, with
// hundreds of parameters too, independent proposals are usually accepted.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// straightened returns the posterior in the coordinates of p.Straight.
func (p *Posterior) straightened() *Posterior {
	q := *p
	q.Density = func(y, grad []float64, _ *mat.SymDense) float64 {
		bent := p.Straight.Bend(y)
		if !vec.IsFinite(bent.LogJacobian) {
			return math.Inf(-1)
		}
		value := p.Density(bent.Phi, grad, nil)
		if grad != nil {
			bent.PullBack(grad)
		}
		return value + bent.LogJacobian
	}
	q.Densities = func(ys [][]float64) []float64 {
		phis, logJacobians := make([][]float64, len(ys)), make([]float64, len(ys))
		for k, y := range ys {
			bent := p.Straight.Bend(y)
			if phis[k], logJacobians[k] = bent.Phi, bent.LogJacobian; !vec.IsFinite(bent.LogJacobian) {
				phis[k], logJacobians[k] = p.Center, math.Inf(-1)
			}
		}
		return floats.AddTo(logJacobians, logJacobians, p.Densities(phis))
	}
	return &q
}

// recentre moves the centre from the mode to where the mean gradient over the normal approximation is 0, which is where
// that fits best (Opper and Archambeau 2009). Each slope's uncertainty lowers the intercept's mean a little, and a
// hundred of them put it over an sd below the mode. The draws are opposite pairs, so a normal's gradient cancels exactly.
func (p *Posterior) recentre(rng *rand.Rand, env parallel.Env) error {
	const pairs, mostMoves = 12, 5
	// A move that gains less than settled nats leaves less than a hundredth of that.
	const settled = 0.1
	root, ok := symmetric.Root(p.Covariance)
	if !ok {
		return ErrCollinear()
	}
	d := len(p.Center)
	shifts, grads, values := make([][]float64, pairs), make([][]float64, 2*pairs), make([]float64, 2*pairs)
	for k := range shifts {
		shifts[k] = symmetric.Normal(root, rng)
	}
	center, best := p.Center, math.Inf(-1)
	var earlier []float64 // the mean gradient at p.Center
	for range mostMoves {
		err := env.For(len(grads), func(k int) error {
			grads[k] = make([]float64, d)
			values[k] = p.Density(floats.AddScaledTo(make([]float64, d), center, float64(k%2*2-1), shifts[k/2]), grads[k], nil)
			return nil
		})
		if err != nil {
			return err
		}
		mean, count, height := make([]float64, d), 0.0, 0.0
		for k := 0; k < len(grads); k += 2 {
			if vec.IsFinite(values[k] + values[k+1]) { // neither is behind a wall
				floats.Add(mean, grads[k])
				floats.Add(mean, grads[k+1])
				count, height = count+2, height+values[k]+values[k+1]
			}
		}
		if count < pairs || !(height/count > best-1) { // the approximation is too poor for this to help
			return nil
		}
		if floats.Scale(1/count, mean); earlier != nil {
			p.Covariance = secant(p.Covariance, floats.SubTo(make([]float64, d), center, p.Center), floats.SubTo(earlier, earlier, mean))
		}
		p.Center, best, earlier = center, height/count, mean
		var move mat.VecDense
		move.MulVec(p.Covariance, mat.NewVecDense(d, mean))
		center = floats.AddTo(slices.Clone(center), center, move.RawVector().Data)
		if floats.Dot(mean, move.RawVector().Data)/2 < settled {
			p.Center = center
			break
		}
	}
	return nil
}

// secant returns the covariance under which a step gives the fall in the gradient that it gave: the BFGS update
// (Nocedal and Wright 2006, equation 6.17). With hundreds of slopes, the mode's curvature can be far off along ξ.
func secant(covariance *mat.SymDense, step, fall []float64) *mat.SymDense {
	s, y := mat.NewVecDense(len(step), step), mat.NewVecDense(len(fall), fall)
	curvature := mat.Dot(s, y)
	if !(curvature > 0) {
		return covariance
	}
	var expected mat.VecDense
	expected.MulVec(covariance, y)
	updated := mat.NewSymDense(len(step), nil)
	updated.RankTwo(covariance, -1/curvature, s, &expected)
	updated.SymRankOne(updated, (1+mat.Dot(y, &expected)/curvature)/curvature, s)
	if _, ok := symmetric.Root(updated); !ok {
		return covariance
	}
	return updated
}
