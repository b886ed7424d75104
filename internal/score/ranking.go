package score

// This file ranks rows by their probability in bounded memory: rows whose log odds are
// nearly equal share a bucket, and count as tied.

import (
	"maps"
	"math"
	"slices"
)

// Counts describes some observations.
type Counts struct {
	Observations float64 `json:"observations"`
	Observed     float64 `json:"observed_events"`
	Expected     float64 `json:"expected_events"`
}

func (c Counts) plus(d Counts) Counts {
	return Counts{c.Observations + d.Observations, c.Observed + d.Observed, c.Expected + d.Expected}
}

// Tally is Counts with the outcomes kept apart, since their weights are not known until the table is.
type Tally struct {
	Observations [2]float64 `json:"observations"`
	Expected     [2]float64 `json:"expected"`
}

func (t Tally) plus(u Tally) Tally {
	for outcome := range t.Observations {
		t.Observations[outcome] += u.Observations[outcome]
		t.Expected[outcome] += u.Expected[outcome]
	}
	return t
}

// counts describes the population of which the tally kept a share of the non-events.
func (t Tally) counts(kept float64) Counts {
	return Counts{inPopulation(t.Observations, kept), t.Observations[event], inPopulation(t.Expected, kept)}
}

// Ranking holds the buckets that are not empty. Their keys rise with the probability.
type Ranking map[int32]Tally

const bucketsPerUnit = 4096

// bucket is 1/4,096 wide in log odds near even odds, and widens in proportion beyond, to
// 1/800 at a probability of 0.01. There are at most 60,000.
func bucket(event, nonEvent float64) int32 {
	const farthest = 800
	return int32(math.Round(bucketsPerUnit * math.Asinh(max(-farthest, min(math.Log(event)-math.Log(nonEvent), farthest)))))
}

// falling lists the buckets from the most probable down.
func (r Ranking) falling(kept float64) (buckets []Counts) {
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(r))) {
		buckets = append(buckets, r[key].counts(kept))
	}
	return buckets
}

// areas gives the area under the ROC curve and the average precision, as scikit-learn defines them.
func areas(falling []Counts, total Counts) (auc, averagePrecision float64) {
	var above Counts
	for _, b := range falling {
		auc += (b.Observations - b.Observed) * (above.Observed + b.Observed/2)
		above = above.plus(b)
		averagePrecision += b.Observed * above.Observed / above.Observations
	}
	return auc / total.Observed / (total.Observations - total.Observed), averagePrecision / total.Observed
}

// Top describes the most probable share of the observations.
type Top struct {
	Share     float64 `json:"share"`
	Precision Figure  `json:"precision"`
	Recall    Figure  `json:"recall"`
	Lift      Figure  `json:"lift"`
}

// top takes a part of the bucket in which the share ends.
func top(falling []Counts, total Counts, share float64) Top {
	wanted := share * total.Observations
	left, events := wanted, 0.0
	for _, b := range falling {
		events += b.Observed * min(1, left/b.Observations)
		if left -= b.Observations; left <= 0 {
			break
		}
	}
	return Top{share, Figure(events / wanted), Figure(events / total.Observed), Figure(events / total.Observed / share)}
}

// calibration joins the buckets into up to n bins of about equal size, from the least probable up.
func calibration(falling []Counts, total Counts, n int) []Counts {
	bins, below := make([]Counts, n), 0.0
	for _, b := range slices.Backward(falling) {
		k := min(n-1, int(float64(n)*(below+b.Observations/2)/total.Observations))
		bins[k], below = bins[k].plus(b), below+b.Observations
	}
	return slices.DeleteFunc(bins, func(bin Counts) bool { return bin.Observations == 0 })
}
