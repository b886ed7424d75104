package consensus

// This file collects the shards' records, in any order, and refuses a set that is not whole.

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

type shard struct {
	index int
	*About
	draws map[int][]float64 // by iteration
}

const oneReducer = "All records must reach one reducer: check that every mapper finished"

func gather(records iter.Seq2[record.Record[Message], error]) ([]*shard, error) {
	byIndex := map[int]*shard{}
	for r, err := range records {
		if err != nil {
			return nil, err
		}
		m := r.Value
		if byIndex[m.Shard] == nil {
			byIndex[m.Shard] = &shard{index: m.Shard, draws: map[int][]float64{}}
		}
		s := byIndex[m.Shard]
		if _, seen := s.draws[r.Key]; seen || m.About != nil && s.About != nil {
			return nil, notice.New(RepeatedShard, "shard %d appears twice; give each mapper its own mapreduce_task_partition, and pass its output on once", m.Shard)
		}
		if m.About != nil {
			s.About = m.About
		} else {
			s.draws[r.Key] = m.Theta
		}
	}
	if len(byIndex) == 0 {
		return nil, notice.New(NoRecords, "there are no records from any shard")
	}
	shards := slices.SortedFunc(maps.Values(byIndex), func(a, b *shard) int { return a.index - b.index })
	for _, check := range []func([]*shard) error{checkSettings, checkPresent, checkDraws} {
		if err := check(shards); err != nil {
			return nil, err
		}
	}
	return shards, nil
}

func checkSettings(shards []*shard) error {
	var modelled *shard
	for _, s := range shards {
		if s.About == nil {
			return notice.New(MissingRecords, "shard %d is cut off: it has draws but no description. %s", s.index, oneReducer)
		}
		if difference := s.Shared.differenceFrom(shards[0].Shared); difference != "" {
			return notice.New(DifferentSettings, "shards %d and %d were run with different settings (%s)", s.index, shards[0].index, difference)
		}
		if s.Model == nil {
			continue
		}
		if modelled == nil {
			modelled = s
		}
		if err := s.sameModel(modelled); err != nil {
			return err
		}
	}
	return nil
}

func (a Shared) differenceFrom(b Shared) string {
	switch {
	case a.Shards != b.Shards:
		return fmt.Sprintf("%d and %d shards", a.Shards, b.Shards)
	case a.Iterations != b.Iterations:
		return fmt.Sprintf("%d and %d iterations", a.Iterations, b.Iterations)
	case a.Keep != b.Keep:
		return fmt.Sprintf("keeping %v and %v", a.Keep, b.Keep)
	case a.Seed != b.Seed:
		return fmt.Sprintf("seeds %d and %d", a.Seed, b.Seed)
	case a.Sampler != b.Sampler:
		return "the kernel, the start or the step"
	}
	return ""
}

func (s *shard) sameModel(other *shard) error {
	a, b := s.Model, other.Model
	switch d := len(a.Precisions); {
	case !a.Parameters.Fits(d) || slices.Min(a.Precisions) <= 0 || !s.fitsItsConfig():
		return notice.New(DamagedRecords, "the description of shard %d is damaged", s.index)
	case d != len(b.Precisions):
		return notice.New(DifferentSettings, "shards %d and %d were run with different settings (%d and %d parameters); every split needs the same columns", s.index, other.index, d, len(b.Precisions))
	case a.Fingerprint != b.Fingerprint:
		return notice.New(DifferentSettings, "shards %d and %d were run with different settings (the link, the priors or the spec)", s.index, other.index)
	}
	return nil
}

func (s *shard) fitsItsConfig() bool {
	config := s.Model.Config
	if config == nil {
		return s.Sketch == nil
	}
	_, err := gevmodel.New(*config)
	_, hasShape := s.Model.Parameters.Shape()
	return err == nil && config.Dim() == len(s.Model.Precisions) && hasShape == config.EstimatesXi() && (s.Sketch == nil || s.Sketch.Fits(*config))
}

func checkPresent(shards []*shard) error {
	total := shards[0].Shared.Shards
	if first, last := shards[0].index, shards[len(shards)-1].index; first < 0 || last >= total || total > MostShards {
		return notice.New(DamagedRecords, "the shards are numbered %d to %d, but there should be %d, from 0", first, last, total)
	}
	var missing []string
	for index := range total {
		if _, found := slices.BinarySearchFunc(shards, index, func(s *shard, index int) int { return s.index - index }); !found {
			missing = append(missing, strconv.Itoa(index))
		}
	}
	if missing != nil {
		return notice.New(MissingRecords, "of %s, numbered from 0, these are missing: shard %s. %s", words.Count(total, "shard"), words.List(missing), oneReducer)
	}
	return nil
}

func checkDraws(shards []*shard) error {
	for _, s := range shards {
		want := 0
		if s.Model != nil {
			want = s.Shared.Iterations
		}
		if len(s.draws) != want {
			return notice.New(MissingRecords, "shard %d is cut off: it has %s of its %s. %s", s.index, words.Number(len(s.draws)), words.Count(want, "draw"), oneReducer)
		}
		for g := 1; g <= want; g++ {
			if len(s.draws[g]) != len(s.Model.Precisions) {
				return notice.New(DamagedRecords, "draw %d of shard %d is missing or damaged", g, s.index)
			}
		}
	}
	return nil
}
