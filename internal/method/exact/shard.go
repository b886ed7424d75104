package exact

// This file sketches one shard of a table, for a mapper that cannot see the others.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// ShardSketch stands in for a shard's log-likelihood.
type ShardSketch struct {
	Piece
	// Precision, by rows, is that of the shard's own posterior at the Center.
	Precision record.Floats `json:"precision,omitempty"`
	// Unfit says that no sketch of the size allowed can stand for the shard.
	Unfit bool `json:"unfit,omitempty"`
}

// joinedRows is what the shards' sketches should hold in all, so that the reducer's work does not grow with the table.
const joinedRows, fewestShardRows = 48_000, 200

// SketchShard sketches one of some shards about its own posterior. That is taken under the whole prior,
// which keeps the pilots near wherever the shard has little to say.
func SketchShard(config gevmodel.Config, rows *gevmodel.Rows, shards int, own seed.Seed, env parallel.Env) (*ShardSketch, error) {
	plan, certain := Sketching{Rows: max(joinedRows/shards, fewestShardRows)}, slices.Repeat([]float64{1}, rows.Len())
	if rows.Len() <= plan.Rows {
		return &ShardSketch{Piece: Piece{Rows: rows, Chances: certain}}, nil
	}
	mode, err := shardCenter(config, rows, own.Branch(2), env)
	if err != nil {
		return nil, err
	}
	precision, ok := symmetric.Inverse(mode.Covariance)
	if !ok {
		return &ShardSketch{Unfit: true}, nil
	}
	if _, err := plan.aim(config, mode, rows, certain, int64(rows.Len()), math.Inf(1), own); err != nil { // the reducer counts on the pilots' full reach
		return nil, err
	}
	e, total := expansion{plan, config}, plan.empty()
	expanded, err := e.expand(rows, func(i int) int64 { return int64(i) })
	if err != nil {
		return nil, err
	}
	total.Wild.Limit *= mostWild
	total.add(expanded)
	total.Sampled.Limit = max(plan.Rows-total.Wild.Held, plan.Rows/2)
	if total.finish(rowset.NewTally(0)); total.Wild.Threshold > 0 { // no check will see the wild rows that were left out
		return &ShardSketch{Unfit: true}, nil
	}
	piece, err := e.piece(total)
	return &ShardSketch{Piece: piece, Precision: mat.DenseCopyOf(precision).RawMatrix().Data}, err
}

// shardCenter gives the mode or, where there are walls, the moments of a short chain. A shard's mode
// can sit on a cusp, whose curvature says nothing of how far the posterior reaches.
func shardCenter(config gevmodel.Config, rows *gevmodel.Rows, own seed.Seed, env parallel.Env) (gevmodel.Mode, error) {
	const warmUp, draws = 200, 150
	target, err := sampler.Prepare(config, []*gevmodel.Rows{rows}, fitted.Sampler{}, 1)
	if err != nil {
		return gevmodel.Mode{}, err
	}
	mode := target.Modes[0]
	if !config.HasWalls() {
		return mode, nil
	}
	chain, err := target.NewChain(own, warmUp)
	var positions [][]float64
	for step := 0; err == nil && step < warmUp+draws+2*len(mode.Phi); step++ {
		if err = cmp.Or(env.Err(), chain.Step()); step >= warmUp {
			positions = append(positions, chain.Position())
		}
	}
	if err == nil {
		mode.Phi, mode.Covariance = moments(diagnose.Draws{positions}, mode.Covariance)
	}
	return mode, err
}

// mostWild is how many times its share of rows a shard may send, if its walls need them.
const mostWild = 4

// Fits reports whether a sketch that was read from a record has the sizes of a model.
func (s *ShardSketch) Fits(config gevmodel.Config) bool {
	d := config.Dim()
	switch {
	case s.Unfit:
		return true
	case s.Rows == nil || len(s.Chances) != s.Rows.Len() || slices.ContainsFunc(s.Chances, func(c float64) bool { return !(c > 0 && c <= 1) }):
		return false
	}
	_, err := gevmodel.New(config, s.Rows)
	return err == nil && (s.Center == nil ||
		len(s.Center) == d && len(s.Anchor.X) == len(config.Prior.SD)-1 && len(s.Bracket.Gradient) == d && len(s.Bracket.Hessian) == d*d && len(s.Precision) == d*d)
}
