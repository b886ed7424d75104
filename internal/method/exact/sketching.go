package exact

// This file holds the sketch round: it sums every row's quadratic, and samples the
// rows that their quadratics describe worst.

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/priority"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Sketching is the round's plan.
type Sketching struct {
	Model  *design.Model   `json:"model"`
	Anchor gevmodel.Anchor `json:"anchor"`
	// Center is the φ about which rows are expanded, and Pilots are where the expansions are tried.
	Center []float64   `json:"center"`
	Pilots [][]float64 `json:"pilots"`
	Rows   int         `json:"rows"`
	// A row's size is its gap, or Floor if that is more. Rows whose priority is below Threshold are not sent.
	Floor     float64   `json:"floor"`
	Threshold float64   `json:"threshold"`
	Seed      seed.Seed `json:"seed"`
}

// wildGap marks a row that a pilot makes impossible, or as good as. Such a row is
// kept for certain and gets no quadratic, which could swamp the others' digits.
const wildGap = 1e6

// Quadratic is a second-order expansion about the plan's centre.
type Quadratic struct {
	Value    float64       `json:"value"`
	Gradient record.Floats `json:"gradient"`
	Hessian  record.Floats `json:"hessian"` // by rows; only the upper triangle is used
}

func newQuadratic(d int) Quadratic {
	return Quadratic{Gradient: make([]float64, d), Hessian: make([]float64, d*d)}
}

func (q *Quadratic) hessian() *mat.SymDense { return mat.NewSymDense(len(q.Gradient), q.Hessian) }

// atEach returns the quadratic's value at each φ, given its centre. It reads the Hessian once for them all.
func (q *Quadratic) atEach(phis [][]float64, center []float64) []float64 {
	d, n := len(center), len(phis)
	steps, values, slopes := vec.Columns{Rows: n, Data: make([]float64, d*n)}, slices.Repeat([]float64{q.Value}, n), make([]float64, n)
	for k, phi := range phis {
		for j, v := range phi {
			steps.Data[j*n+k] = v - center[j]
		}
	}
	for j := range d {
		row := q.Hessian[j*d+j : (j+1)*d]
		vec.Linear(slopes, steps.From(j+1).Data, row[1:], q.Gradient[j])
		vec.AddScaled(slopes, steps.At(j), row[0]/2)
		vec.AddProduct(values, slopes, steps.At(j))
	}
	return values
}

func (q *Quadratic) add(sign float64, other Quadratic) {
	q.Value += sign * other.Value
	floats.AddScaled(q.Gradient, sign, other.Gradient)
	floats.AddScaled(q.Hessian, sign, other.Hessian)
}

// Sketched is what the round finds in some rows.
type Sketched struct {
	Moments design.Moments `json:"moments"`
	// Distinct is all the rows, collapsed, if they are no more than a sketch would be.
	Distinct *gevmodel.Rows `json:"distinct"`
	// Tame sums the quadratics of the rows that are not wild, of which Sampled is a sample.
	Tame    Quadratic                   `json:"tame"`
	Sampled priority.Sample[rowset.Set] `json:"sampled"`
	// Wild has the wildest rows. If it overflows, the rest are left for the check to miss.
	Wild priority.Sample[rowset.Set] `json:"wild"`
}

func (s Sketching) empty() *Sketched {
	return &Sketched{
		Tame:    newQuadratic(len(s.Center)),
		Sampled: priority.Sample[rowset.Set]{Limit: s.Rows, Threshold: s.Threshold},
		Wild:    priority.Sample[rowset.Set]{Limit: s.Rows},
	}
}

// Info names the round.
func (s Sketching) Info() round.Info {
	return round.Info{Name: "sketch", Columns: s.Model.Spec.Columns}
}

// expansion applies a plan to rows in memory.
type expansion struct {
	Sketching
	config gevmodel.Config
}

func (s Sketching) expansion(workers int) expansion {
	return expansion{s, s.Model.ConfigIn(parallel.Env{Workers: workers})}
}

func (e expansion) gaps(rows *gevmodel.Model) []float64 {
	return rows.At(e.Anchor).Remainders(e.Center, e.Pilots)
}

func quadraticAt(rows *gevmodel.Anchored, center []float64) Quadratic {
	q := newQuadratic(len(center))
	q.Value = rows.LogLikelihood(center, q.Gradient, q.hessian())
	return q
}

type sketchedBlock struct {
	rows    *gevmodel.Rows
	moments design.Moments
	tame    Quadratic
	// Each row has a priority in one of the two samples, and 0 in the other.
	sizes, priorities, wildness []float64
}

func (e expansion) block(block *table.Block) (*sketchedBlock, error) {
	rows, err := e.Model.Spec.Encode(block)
	if err != nil {
		return nil, err
	}
	return e.expand(rows.Rows, func(i int) int64 { return block.Number(rows.Used[i]) })
}

// expand takes each row's number, which gives its random priority.
func (e expansion) expand(rows *gevmodel.Rows, number func(i int) int64) (*sketchedBlock, error) {
	model, err := gevmodel.New(e.config, rows)
	if err != nil {
		return nil, err
	}
	b := &sketchedBlock{rows: rows, moments: design.Measure(rows), sizes: e.gaps(model), priorities: make([]float64, rows.Len())}
	var tame []float64
	for i, gap := range b.sizes {
		u := e.Seed.Branch(int(number(i))).Uniform()
		if gap < wildGap {
			b.sizes[i] = max(gap, e.Floor)
			b.priorities[i] = b.sizes[i] / u
			continue
		}
		if tame == nil {
			tame, b.wildness = slices.Repeat([]float64{1}, rows.Len()), make([]float64, rows.Len())
		}
		tame[i], b.wildness[i] = math.Inf(1), gap*(1+u/100) // u breaks ties
	}
	if tame != nil {
		model.Release()
		if model, err = gevmodel.New(e.config, rowset.Inflated(rows, tame)); err != nil {
			return nil, err
		}
	}
	b.tame = quadraticAt(model.At(e.Anchor), e.Center)
	model.Release()
	return b, nil
}

func (s *Sketched) add(b *sketchedBlock) {
	s.Moments.Merge(b.moments)
	s.Tame.add(1, b.tame)
	s.Sampled.Offer(rowset.Set{Rows: b.rows}, nil, b.sizes, b.priorities)
	s.Wild.Offer(rowset.Set{Rows: b.rows}, nil, b.sizes, b.wildness)
}

// Map emits one record, whose size does not grow with the split.
func (s Sketching) Map(split *round.Split, emit func(int, *Sketched)) error {
	total, tally := s.empty(), rowset.NewTally(s.Rows)
	err := round.Skim(split, s.expansion(1).block, func(b *sketchedBlock) error {
		tally.Add(b.rows)
		total.add(b)
		return nil
	})
	if err == nil {
		emit(split.Index, total.finish(tally))
	}
	return err
}

// Reduce merges the splits.
func (s Sketching) Reduce(records iter.Seq2[record.Record[*Sketched], error]) (*Sketched, error) {
	total, tally := s.empty(), rowset.NewTally(s.Rows)
	err := round.Each(records, func(next *Sketched) error {
		tally.Add(next.Distinct)
		total.Moments.Merge(next.Moments)
		total.Tame.add(1, next.Tame)
		total.Sampled.Merge(&next.Sampled)
		total.Wild.Merge(&next.Wild)
		return nil
	})
	total.Sampled.Limit = max(s.Rows-total.Wild.Held, s.Rows/2)
	return total.finish(tally), err
}

func (s *Sketched) finish(tally *rowset.Tally) *Sketched {
	s.Distinct = tally.Rows()
	s.Sampled.Trim()
	s.Wild.Trim()
	return s
}
