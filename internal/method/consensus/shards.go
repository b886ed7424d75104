package consensus

// This file holds the mapper: it samples one shard.

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Shards is the round in which mappers sample and the reducer weights. A split is a shard.
type Shards struct {
	// Model is nil in a mapper whose input is empty, and in the reducer.
	Model *design.Model `json:"model"`
	// The reducer reads only Combine, Uncorrected, and Keep if it is to differ from the mappers'.
	Settings fitted.Settings `json:"settings"`
	// Dealt says that the rows were dealt at random, and are not a stretch of the file.
	Dealt bool `json:"dealt"`
	// Named says that the columns' names came from a header or a spec.
	Named bool `json:"named"`
	// Unsurveyed says that no one has looked for stray values, so the reducer must.
	Unsurveyed bool `json:"unsurveyed,omitempty"`
	// Env serves the reducer. The zero value has every core.
	Env parallel.Env `json:"-"`
}

// RoundName marks this round's records.
const RoundName = "consensus"

// Message is one record. Under key 0 a shard describes itself, and under key g it gives draw g.
type Message struct {
	Shard int       `json:"shard"`
	About *About    `json:"about,omitempty"`
	Theta []float64 `json:"theta,omitempty"`
}

// About describes a shard. If Rows is 0 it is only a marker, with no Model and no draws.
type About struct {
	Shared    Shared      `json:"settings"`
	Model     *ShardModel `json:"model,omitempty"`
	Dealt     bool        `json:"dealt"`
	Rows      int64       `json:"rows"`
	Dropped   int64       `json:"dropped"`
	Events    float64     `json:"events"`
	NonEvents float64     `json:"non_events"`

	Chain *fitted.Chain `json:"chain,omitempty"`

	Sketch *exact.ShardSketch `json:"sketch,omitempty"`
	// Extremes, of each column, are sent if the table is Unsurveyed.
	Extremes []stray.Extremes `json:"extremes,omitempty"`
}

// Shared holds the settings on which all shards must agree.
type Shared struct {
	Shards     int            `json:"shards"`
	Iterations int            `json:"iterations"`
	Keep       float64        `json:"keep"`
	Seed       uint64         `json:"seed"`
	Sampler    fitted.Sampler `json:"sampler"`
}

// ShardModel is what the reducer needs of the model.
type ShardModel struct {
	Parameters design.Layout `json:"parameters"`
	Named      bool          `json:"named"`
	// Precisions are those of the whole prior.
	Precisions []float64 `json:"precisions"`
	// Config is nil in the records of a release that had only plain priors, and sent no sketch.
	Config *gevmodel.Config `json:"config,omitempty"`
	// Fingerprint is equal for models with the same meaning.
	Fingerprint string `json:"fingerprint"`
}

// Info names the round.
func (s Shards) Info() round.Info {
	info := round.Info{Name: RoundName}
	if s.Model != nil {
		info.Columns = s.Model.Spec.Columns
	}
	return info
}

// Map emits the shard's description and all of its draws, burn-in included.
func (s Shards) Map(split *round.Split, emit func(int, Message)) error {
	set := s.Settings
	about := &About{Shared: Shared{split.Count, set.Iterations, set.Keep, set.Seed, set.Sampler}, Dealt: s.Dealt}
	rows := &gevmodel.Rows{}
	err := round.Fold(split, func(block *table.Block) (design.Encoded, error) { return s.Model.Spec.Chosen().Encode(block) }, func(next design.Encoded) error {
		rowset.Append(rows, next.Rows)
		about.Dropped += int64(next.Dropped)
		return nil
	})
	if err != nil {
		return err
	}
	about.Rows, about.Events, about.NonEvents = int64(rows.Len()), floats.Sum(rows.Events), floats.Sum(rows.NonEvents)
	if about.Rows > 0 {
		if about.Model, err = s.describeModel(); err != nil {
			return err
		}
		if s.Unsurveyed {
			for _, column := range rows.Columns {
				about.Extremes = append(about.Extremes, stray.Of(column))
			}
		}
		rows = rowset.Compact(rows)[0]
		if about.Chain, err = s.sample(split, rows, emit); err == nil && !set.Uncorrected {
			split.Progress.Set("Sketching the rows")
			about.Sketch, err = exact.SketchShard(s.Model.ConfigIn(split.Env), rows, split.Count, seed.Seed(set.Seed).Branch(seed.Sketching).Branch(split.Index), split.Env)
		}
		if err != nil {
			return fmt.Errorf("shard %d: %w", split.Index, err)
		}
	}
	emit(0, Message{Shard: split.Index, About: about})
	return nil
}

func (s Shards) sample(split *round.Split, rows *gevmodel.Rows, emit func(int, Message)) (*fitted.Chain, error) {
	config, set := s.Model.ConfigIn(split.Env), s.Settings
	config.Prior.Power = 1 / float64(split.Count)
	split.Progress.Set("Finding the mode")
	target, err := sampler.Prepare(config, []*gevmodel.Rows{rows}, set.Sampler, 1)
	if err != nil {
		return nil, err
	}
	chain, err := target.NewChain(seed.Seed(set.Seed).Branch(seed.Shards).Branch(split.Index), sampler.BurnIn(set.Iterations, set.Keep))
	if err != nil {
		return nil, err
	}
	count := split.Progress.Counter("Sampling", set.Iterations)
	for g := 1; g <= set.Iterations; g++ {
		if err := cmp.Or(split.Err(), chain.Step()); err != nil {
			return nil, err
		}
		// Each shard has its own anchor, so the draws travel as θ, which all share.
		emit(g, Message{Shard: split.Index, Theta: target.Theta(chain.Position())})
		count(1)
	}
	return new(sampler.Describe(chain)), nil
}

// describeModel leaves names out of a plain model's fingerprint, as only one split sees the header.
func (s Shards) describeModel() (*ShardModel, error) {
	config := s.Model.Config()
	meaning := struct {
		Config gevmodel.Config
		Spec   *design.Spec
	}{Config: config}
	if s.Model.Spec.Outcome.NonEvent != "" || s.Model.Spec.Trials != "" {
		meaning.Spec = s.Model.Spec
	}
	text, err := json.Marshal(meaning)
	sum := sha256.Sum256(text)
	return &ShardModel{s.Model.Parameters(), s.Named, config.Precisions(), &config, hex.EncodeToString(sum[:8])}, err
}
