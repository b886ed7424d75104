package consensus

// This file deals rows to shards.

import (
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

// Deal is the round that sends each row to a random shard, and measures the columns on the way.
type Deal struct {
	survey.Measure
	Shards int    `json:"shards"`
	Seed   uint64 `json:"seed"`
}

// Info names the round.
func (d Deal) Info() round.Info {
	return round.Info{Name: "deal", Columns: d.Spec.Columns, Parts: d.Shards}
}

// Map chooses a shard from the row's number, so that neither the order of the file
// nor its splits can favour any shard.
func (d Deal) Map(split *round.Split, emit func(int, design.Moments)) error {
	dealing := seed.Seed(d.Seed).Branch(seed.Dealing)
	return d.MapWith(split, emit, func(block *table.Block, rows design.Encoded) {
		hands := make([][]int, d.Shards)
		for _, row := range rows.Used {
			shard := uint64(dealing.Branch(int(block.Number(row)))) % uint64(d.Shards)
			hands[shard] = append(hands[shard], row)
		}
		for shard, hand := range hands {
			if hand != nil {
				split.Route(shard, block.Take(hand))
			}
		}
	})
}
