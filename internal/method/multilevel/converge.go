package multilevel

// This file extends the chains until they pass the diagnostics.

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

const (
	// drawsForESS is the room that a history needs for each effective draw wanted. It may be only half
	// full, and the least of thousands of estimates of one ESS is about half of it.
	drawsForESS = 6
	// ampleMemory is how much a history takes without need, so that a slow chain is judged by all its draws.
	ampleMemory = 200 << 20
	// falseAlarm is the chance that some effect fails the R-hat rule although all have the ESS wanted.
	falseAlarm = 0.01
)

// levelRhatLimit allows for the largest of many R-hats. Over m half chains that agree, ESS·(R² − 1) is at most about χ²·m/(m − 1),
// with m − 1 degrees of freedom; and each effect has two R-hats, of its ranks and of their distance from the median.
func levelRhatLimit(effects, chains int, ess float64) float64 {
	m := float64(2 * chains)
	largest := distuv.ChiSquared{K: m - 1}.Quantile(1 - falseAlarm/float64(2*effects))
	return max(math.Sqrt(1+largest*m/(m-1)/ess), diagnose.RhatLimit)
}

// histories returns one of every effect, and the one to judge. They differ only if memory is short.
func (r *run) histories() (all, judged *history) {
	s, effects := r.settings, r.dim-r.globals
	room := func(bytes int64) int { return int(min(bytes/4/int64(effects), math.MaxInt32)) }
	needed := max(int(drawsForESS*s.LevelESS), 2*s.Kept)
	if room(s.Memory) >= needed {
		all = newHistory(effects, 1, max(needed, room(min(ampleMemory, s.Memory))), s.Chains)
		return all, all
	}
	share := s.Memory / 8
	stride := int(4*int64(needed)*int64(effects)/max(share, 1)) + 1
	return newHistory(effects, 1, room(s.Memory-share), s.Chains), newHistory(effects, stride, needed, s.Chains)
}

// values returns the global parameters as they are reported.
func (r *run) values(c *chain) []float64 {
	values := r.settings.Values(r.pooled.Theta(c.here.natural[:r.fixed]))
	for _, term := range r.terms {
		values = c.frames[term.block].appendTerm(values, term)
	}
	return values
}

func (r *run) extend(draws diagnose.Draws, length int, all, judged *history) error {
	count := r.env.Progress.Draws(len(draws)*len(draws[0]), len(draws)*length)
	return r.env.For(len(draws), func(i int) error {
		for c := r.chains[i]; len(draws[i]) < length && r.env.Err() == nil; count(1) {
			c.accepted += c.sweep(r.pace)
			if all.record(i, len(draws[i]), c.here.natural[r.globals:]); judged != all {
				judged.record(i, len(draws[i]), c.here.natural[r.globals:])
			}
			draws[i] = append(draws[i], r.values(c))
		}
		return r.env.Err()
	})
}

func (r *run) converge() (*Result, error) {
	s := r.settings
	all, judged := r.histories()
	result := &Result{Draws: make(diagnose.Draws, s.Chains), Judged: judged.effects, Rows: r.distinct, WarmUp: r.warmed}
	result.LevelRhatLimit = levelRhatLimit(judged.effects, s.Chains, s.LevelESS)
	summaries := make([]diagnose.Summary, r.dim-r.globals)
	length := max(int(max(s.ESS, 2*s.LevelESS))/s.Chains, 100)
	for {
		length = min(length, s.MostSweeps)
		if err := r.extend(result.Draws, length, all, judged); err != nil {
			return nil, err
		}
		result.Summary, result.Status = result.Draws.Summarise(r.env.Workers), GlobalsFailed
		shortfall := diagnose.Worst(result.Summary).Shortfall(s.ESS)
		spent := length == s.MostSweeps || r.hopeless(shortfall)
		if shortfall <= 1 || spent { // only then are the effects worth the time
			levels, err := r.judgeLevels(result, judged, summaries)
			if err != nil {
				return nil, err
			}
			if shortfall <= 1 {
				result.Status, shortfall = LevelsFailed, levels
			}
		}
		if shortfall <= 1 {
			result.Status = Converged
		}
		if shortfall <= 1 || spent {
			return result, r.finish(result, all, judged, summaries)
		}
		// The estimate is noisy, so the shortfall is made up in stages. They are longer once they end in judging the effects.
		growth := min(max(math.Sqrt(shortfall), 1.05), 1.2)
		if result.Status == LevelsFailed || shortfall > 3 {
			growth = min(max(shortfall, 1.15), 1.6)
		}
		length = int(math.Ceil(float64(length) * growth))
	}
}

// These count passes over the rows for each effective draw that is wanted. The hardest real tables tried need about 50.
const patience, mostPasses = 100, 1000

// hopeless reports whether the chains have run for a while, at a pace that will not meet the goal within mostPasses.
func (r *run) hopeless(shortfall float64) bool {
	work := 0.0
	for _, c := range r.chains {
		work += float64(c.passes) / r.settings.allowance()
	}
	return work > patience && work*max(shortfall, 1) > mostPasses
}

// judgeLevels returns how many times as many draws the effects need.
func (r *run) judgeLevels(result *Result, judged *history, summaries []diagnose.Summary) (float64, error) {
	if err := judged.summarise(summaries, r.env); err != nil {
		return 0, err
	}
	worst := diagnose.Worst(nil)
	for i := range judged.effects {
		worst = worst.With(summaries[i*judged.stride])
	}
	result.Levels = worst
	ess := r.settings.LevelESS
	return max(ess/worst.ESSBulk, diagnose.TailShare*ess/worst.ESSTail, (worst.Rhat-1)/(result.LevelRhatLimit-1)), nil
}

func (r *run) finish(result *Result, all, judged *history, summaries []diagnose.Summary) error {
	if judged != all {
		for _, h := range []*history{all, judged} {
			if err := h.summarise(summaries, r.env); err != nil {
				return err
			}
		}
	}
	length := len(result.Draws[0])
	draws, places := all.thin(r.settings.Kept, length)
	result.Kept = places
	for _, term := range r.terms {
		b, effects := r.blocks[term.block], make([]Effects, term.k)
		for k := range effects {
			first := b.effectsAt - r.globals + (term.first+k)*b.levels
			effects[k] = Effects{summaries[first:][:b.levels], draws[first*len(places):][:b.levels*len(places)]}
		}
		result.Effects = append(result.Effects, effects)
	}
	for _, c := range r.chains {
		result.Chains = append(result.Chains, Chain{r.pace.step, c.accepted / float64(length), c.passes})
	}
	return nil
}
