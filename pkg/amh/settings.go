package amh

// This file holds what the caller provides and gets back.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Target is a log density, up to a constant. −Inf marks a point outside its
// support, which is rejected; NaN and +Inf stop the chain.
type Target struct {
	LogProb func(x []float64) float64
	// Gradient returns the log density and fills in its gradient. Only the
	// Hamiltonian kernel needs it.
	Gradient func(x, grad []float64) float64
	// LogProbs, unless it is nil, returns LogProb at each of several points. The
	// Independence kernel then draws its proposals ahead, and evaluates them together.
	LogProbs func(xs [][]float64) []float64
}

// Kernel is a way to propose a move.
type Kernel int

const (
	// Auto tries Independence, and keeps it, with no more warm-up, if 70% of its
	// proposals are accepted. Otherwise it is Hamiltonian, or Walk without a gradient.
	Auto Kernel = iota
	// Walk is a normal random walk that adapts its size and covariance.
	Walk
	// Independence proposes from a t distribution, and adapts its centre and covariance.
	Independence
	// Hamiltonian follows the gradient, and adapts its step and metric.
	Hamiltonian
)

var kernelNames = []string{Auto: "auto", Walk: "walk", Independence: "independence", Hamiltonian: "hamiltonian"}

func (k Kernel) valid() bool { return k >= 0 && int(k) < len(kernelNames) }

func (k Kernel) String() string {
	if !k.valid() {
		return fmt.Sprintf("Kernel(%d)", int(k))
	}
	return kernelNames[k]
}

// MarshalText writes the kernel's lower-case name.
func (k Kernel) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kernel's name, in any case.
func (k *Kernel) UnmarshalText(name []byte) error {
	i := slices.Index(kernelNames, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("there is no kernel %q; choose from %s", name, strings.Join(kernelNames, ", "))
	}
	*k = Kernel(i)
	return nil
}

// Settings describe one chain. Start and Rand are required.
type Settings struct {
	Kernel Kernel
	// Start is the first position, where the density must be positive.
	Start []float64
	// Center and Covariance are a first guess at the target's. Nil means Start, and the identity.
	Center     []float64
	Covariance *mat.SymDense
	// WarmUp is the most steps spent adapting; see [DefaultWarmUp]. Zero adapts nothing.
	WarmUp int
	// Step is the first step size, in units of Covariance. Zero suits the kernel and dimension.
	Step float64
	// FixedShape keeps Center and Covariance as given, so only the step size adapts.
	FixedShape bool
	Rand       *rand.Rand
}

// Stats count a chain's work.
type Stats struct {
	Kernel Kernel // the kernel in use; Auto until it has chosen
	Step   float64
	// Proposed and Accepted count the steps after the warm-up.
	Proposed, Accepted int
	// Evaluations counts the points at which the target was evaluated.
	Evaluations int
}
