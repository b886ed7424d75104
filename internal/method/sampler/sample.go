package sampler

// This file runs several chains side by side, until they pass the diagnostics.

import (
	"cmp"
	"math"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/thin"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/amh"
)

// Chains is the number of chains in a Sample.
const Chains = 4

// Sample is a set of chains and their positions so far.
type Sample struct {
	Positions diagnose.Draws
	// Densities has the log density at each position.
	Densities [][]float64
	// Hopeless says that the chains were cut short, as they can hardly move.
	Hopeless  bool
	posterior *Posterior
	straight  *thin.Straight // nil if the chains run in the posterior's own coordinates
	chains    []*amh.Chain
	env       parallel.Env
}

// Start warms the chains up. With a burn-in, each takes exactly that many steps;
// with a negative one, as many as it needs.
func Start(p *Posterior, from seed.Seed, burnIn int, env parallel.Env) (s *Sample, err error) {
	s = &Sample{Positions: make(diagnose.Draws, Chains), Densities: make([][]float64, Chains), posterior: p, chains: make([]*amh.Chain, Chains), env: env}
	warmUp, d := burnIn, len(p.Zero)
	if burnIn < 0 {
		if warmUp = amh.DefaultWarmUp(d); p.Options.Kernel == amh.Walk {
			warmUp *= min(d, 20)
		}
	}
	count := env.Progress.Counter("Warming up", Chains*warmUp)
	advance := func(steps int) error {
		warmUp -= steps
		return env.For(Chains, func(c int) (err error) {
			for i := 0; i < steps && err == nil; i++ {
				if count(1); burnIn >= 0 || s.chains[c].Adapting() {
					err = cmp.Or(env.Err(), s.chains[c].Step())
				}
			}
			return err
		})
	}
	aimed := new(*p)
	if p.Covariance != nil && !p.Options.FromZero && !p.isRough() {
		if s.straight = p.Straight; s.straight != nil {
			aimed = p.straightened()
		}
		if err := aimed.recentre(from.Branch(Chains).Rand(), env); err != nil {
			return nil, err
		}
	}
	if err := env.For(Chains, func(c int) (err error) {
		s.chains[c], err = aimed.NewChain(from.Branch(c), warmUp)
		return err
	}); err != nil {
		return nil, err
	}
	if burnIn < 0 && p.isRough() {
		if err := advance(settlingSteps); err != nil {
			return nil, err
		}
		before := s.evaluations()
		if err := advance(trialSteps); err != nil {
			return nil, err
		}
		if s.Hopeless = s.evaluations()-before > hopelessPath*trialSteps*Chains; s.Hopeless {
			return s, nil
		}
	}
	return s, advance(warmUp)
}

// Far from ξ = 0 a row's likelihood has a cusp at its wall, and the posterior can be too rough for any kernel.
// That shows once the metric has settled: a path then takes over hopelessPath evaluations, where 10 is a lot.
const settlingSteps, trialSteps, hopelessPath, hopelessDraws = 170, 30, 40, 25

func (p *Posterior) isRough() bool { return p.Shape > thresholdShape || p.Shape < rootShape }

func (s *Sample) evaluations() (total int) {
	for _, chain := range s.chains {
		total += chain.Stats().Evaluations
	}
	return total
}

// Length is the number of draws in each chain.
func (s *Sample) Length() int { return len(s.Positions[0]) }

// Extend adds n draws to each chain.
func (s *Sample) Extend(n int) error {
	count := s.env.Progress.Draws(Chains*s.Length(), Chains*(s.Length()+n))
	return s.env.For(Chains, func(c int) error {
		for range n {
			if err := cmp.Or(s.env.Err(), s.chains[c].Step()); err != nil {
				return err
			}
			position, density := s.chains[c].Position(), s.chains[c].LogProb()
			if s.straight != nil {
				bent := s.straight.Bend(position)
				position, density = bent.Phi, density-bent.LogJacobian
			}
			s.Positions[c], s.Densities[c] = append(s.Positions[c], position), append(s.Densities[c], density)
			count(1)
		}
		return nil
	})
}

// Goal says when to stop sampling.
type Goal struct {
	ESS float64
	// Margin, at least 1, asks for that many times the draws that would pass the diagnostics.
	Margin float64
	// Most caps each chain's length, and Work the evaluations of the density by all of them.
	Most, Work int
}

// These count evaluations for each effective draw that is wanted. After patience,
// chains on a rough posterior stop as soon as their pace shows that they will not finish.
const patience, mostEvaluations = 50, 600

// leastGoal keeps a small ESS from cutting the chains' allowance.
const leastGoal = 1000

// NewGoal gives up at one effective draw in 40, or in 200 for a random walk; or at one
// in 600 evaluations, where the hardest real tables tried need about 25.
func NewGoal(settings fitted.Settings) Goal {
	ess := int(max(settings.ESS, leastGoal))
	goal := Goal{ESS: settings.ESS, Margin: 1, Most: 10 * ess, Work: mostEvaluations * ess}
	if settings.Kernel == amh.Walk {
		goal.Most *= 5
	}
	return goal
}

// Spent reports whether the chains have reached either of a goal's caps.
func (s *Sample) Spent(goal Goal) bool {
	return s.Hopeless || s.Length() >= goal.Most || s.evaluations() >= goal.Work
}

// Converge extends the chains until every parameter meets the goal. values turns θ into the parameters.
func (s *Sample) Converge(goal Goal, values func(theta []float64) []float64) (diagnose.Draws, []diagnose.Summary, error) {
	length := max(s.Length(), int(goal.Margin*goal.ESS/Chains), 100)
	if s.Hopeless {
		length = max(s.Length(), hopelessDraws)
	}
	for {
		if err := s.Extend(length - s.Length()); err != nil {
			return nil, nil, err
		}
		draws := s.Draws(values)
		summary := draws.Summarise(s.env.Workers)
		shortfall := diagnose.Worst(summary).Shortfall(goal.ESS) * goal.Margin
		if work := float64(s.evaluations()) / max(goal.ESS, leastGoal); s.posterior.isRough() && shortfall > 1 && work > patience {
			s.Hopeless = s.Hopeless || work*shortfall > mostEvaluations
		}
		if shortfall <= 1 || s.Spent(goal) {
			return draws, summary, nil
		}
		// The estimate is noisy, so a large shortfall is made up in stages.
		length = min(goal.Most, int(math.Ceil(float64(length)*min(max(shortfall, 1.15), 2))))
	}
}

// Draws returns the parameters at each position.
func (s *Sample) Draws(values func(theta []float64) []float64) diagnose.Draws {
	return s.Positions.Map(func(position []float64) []float64 { return values(s.posterior.Theta(position)) })
}

// Describe summarises how the chains ran.
func (s *Sample) Describe() (chains []fitted.Chain) {
	for _, chain := range s.chains {
		chains = append(chains, Describe(chain))
	}
	return chains
}
