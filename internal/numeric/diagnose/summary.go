package diagnose

// This file summarises one parameter's draws, with a single sort, as there can be many thousands of parameters.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Summary describes the draws of one parameter.
type Summary struct {
	Mean    float64 `json:"mean"`
	SD      float64 `json:"sd"`
	Lower   float64 `json:"q2.5"`
	Median  float64 `json:"q50"`
	Upper   float64 `json:"q97.5"`
	ESSBulk float64 `json:"ess_bulk"`
	ESSTail float64 `json:"ess_tail"`
	Rhat    float64 `json:"rhat"`
}

// Summarise describes equally long chains of at least FewestDraws draws.
func Summarise(draws [][]float64) Summary { return new(Summariser).Summarise(draws) }

// Summariser is Summarise with working space that it keeps, for one goroutine.
type Summariser struct {
	values, sorted, distances, mapped []float64
	order, folded                     []int32
	keyed, spare                      []uint64
	scores                            []float64 // of each whole rank
}

func resize[T any](space *[]T, n int) []T {
	*space = slices.Grow((*space)[:0], n)[:n]
	return *space
}

// Summarise describes equally long chains of at least FewestDraws draws.
func (w *Summariser) Summarise(draws [][]float64) Summary {
	// Halving each chain makes drift within one look like disagreement between two. Middle draws go last.
	half := len(draws[0]) / 2
	w.values = w.values[:0]
	for _, chain := range draws {
		w.values = append(append(w.values, chain[:half]...), chain[len(chain)-half:]...)
	}
	n := len(w.values)
	for _, chain := range draws {
		w.values = append(w.values, chain[half:len(chain)-half]...)
	}
	order, sorted := w.sort()
	s := Summary{Lower: Quantile(sorted, 0.025), Median: Quantile(sorted, 0.5), Upper: Quantile(sorted, 0.975)}
	cuts := [2]float64{Quantile(sorted, 0.05), Quantile(sorted, 0.95)}
	s.Mean, s.SD = center(w.values)
	if s.SD = math.Sqrt(s.SD); len(order) > n {
		kept := 0
		for i, at := range order {
			if order[kept], sorted[kept] = at, sorted[i]; int(at) < n {
				kept++
			}
		}
		order, sorted = order[:n], sorted[:n]
	}

	bulk := w.normalised(order, sorted, half)
	s.ESSBulk, s.Rhat = bulk.ess(), bulk.rhat()
	folded, distances := w.fold(order, sorted)
	s.Rhat, s.ESSTail = max(s.Rhat, w.normalised(folded, distances, half).rhat()), math.Inf(1)
	for _, cut := range cuts {
		// The indicators of the two sides of a cut have one ESS, so the smaller side is marked.
		at, _ := slices.BinarySearch(sorted, math.Nextafter(cut, math.Inf(1)))
		side := order[:at]
		if at > n/2 {
			side = order[at:]
		}
		clear(w.mapped)
		for _, i := range side {
			w.mapped[i] = 1
		}
		s.ESSTail = min(s.ESSTail, newChains(w.mapped, half).ess())
	}
	return s
}

// sort orders w.values: by a radix sort of their places within their range, and then by comparing those in one place.
func (w *Summariser) sort() (order []int32, sorted []float64) {
	const bits, mask = 9, 1<<9 - 1
	n := len(w.values)
	keyed, spare := resize(&w.keyed, n), resize(&w.spare, n)
	low, high := vec.Range(w.values)
	scale := (1<<(2*bits) - 1) / (high - low)
	if !vec.IsFinite(scale + vec.Sum(w.values)) {
		scale = 0
	}
	var starts [2][1 << bits]int32
	for i, v := range w.values {
		var key uint64
		if scale != 0 {
			key = uint64(int64((v - low) * scale))
		}
		keyed[i] = key<<32 | uint64(i)
		starts[0][key&mask]++
		starts[1][key>>bits&mask]++
	}
	for pass := range starts {
		next, total := &starts[pass], int32(0)
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		shift := uint(32+pass*bits) & 63
		for _, k := range keyed {
			spare[next[k>>shift&mask]] = k
			next[k>>shift&mask]++
		}
		keyed, spare = spare, keyed
	}
	order, sorted = resize(&w.order, n), resize(&w.sorted, n)
	for i, k := range keyed {
		order[i], sorted[i] = int32(k), w.values[int32(k)]
	}
	for i := 1; i < n; i++ {
		if sorted[i-1] <= sorted[i] {
			continue
		}
		first, place := i, keyed[i]>>32
		for ; first > 0 && keyed[first-1]>>32 == place; first-- {
		}
		for ; i < n && keyed[i]>>32 == place; i++ {
		}
		slices.SortFunc(order[first:i], func(a, b int32) int { return cmp.Compare(w.values[a], w.values[b]) })
		for j := first; j < i; j++ {
			sorted[j] = w.values[order[j]]
		}
	}
	return order, sorted
}

// fold orders sorted values by their distance from the median, by merging from both ends.
func (w *Summariser) fold(order []int32, sorted []float64) (folded []int32, distances []float64) {
	n, median := len(sorted), Quantile(sorted, 0.5)
	folded, distances = resize(&w.folded, n), resize(&w.distances, n)
	for low, high := 0, n-1; low <= high; {
		var lower int // a number, as the processor cannot predict a branch here
		if median-sorted[low] > sorted[high]-median {
			lower = 1
		}
		at := high - lower*(high-low)
		folded[high-low], distances[high-low] = order[at], math.Abs(sorted[at]-median)
		low, high = low+lower, high-1+lower
	}
	return folded, distances
}

// normalised returns chains of the normal scores of the ranks, with ties averaged. They last until the next call.
func (w *Summariser) normalised(order []int32, sorted []float64, length int) chains {
	n := len(order)
	score := func(rank float64) float64 { return distuv.UnitNormal.Quantile((rank - 3./8) / (float64(n) + 1./4)) }
	if len(w.scores) != n {
		for i := range resize(&w.scores, n) {
			w.scores[i] = score(float64(i + 1))
		}
	}
	mapped := resize(&w.mapped, n)
	for i, at := range order {
		mapped[at] = w.scores[i]
	}
	for end := 1; end < n; end++ {
		if first := end - 1; sorted[end] == sorted[first] {
			for ; end < n && sorted[end] == sorted[first]; end++ {
			}
			tied := score(float64(first+end+1) / 2)
			for _, at := range order[first:end] {
				mapped[at] = tied
			}
		}
	}
	return newChains(mapped, length)
}
