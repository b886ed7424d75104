package task

// This file holds gevmap's bare use: rows in, draws out.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/round"
)

// VagueFamily has the paper's priors, on the raw scale.
var VagueFamily = design.Family{Priors: design.PlainPriors, InterceptSD: 100, SlopeSD: 100, ShapeSD: 100}

// Mapper samples shards. In a job its input is one shard; otherwise it deals its
// input into Settings.Shards shards, and samples them all.
type Mapper struct {
	// Spec gives the model. Without one the rows are numeric, with the outcome first,
	// under Family, whose sds are by default those of VagueFamily.
	Spec          *fitfile.Spec
	Family        design.Family
	NonEventsKept float64
	Settings      fitted.Settings
	Env           Environment
	Workers       int
	Progress      *progress.Board
	Remark        func(kind string, texts ...string)
	Hint          func(*notice.Notice) string
}

// Run writes records, and nothing else, to out.
func (m *Mapper) Run(in io.Reader, out io.Writer) error {
	if err := m.Env.checkLines(); err != nil {
		return err
	}
	shards := consensus.Shards{Settings: m.Settings, Dealt: !m.Env.InJob(), Unsurveyed: m.Spec == nil}
	blocks := parallel.Each[*table.Block](nil)
	t, err := m.open(in)
	switch {
	case errors.Is(err, table.ErrEmpty) && m.Env.InJob(): // the reducer accounts for an empty split
	case err != nil:
		return err
	default:
		defer t.Close()
		said := m.note(t, nil)
		defer m.note(t, said) // a footer is known only at the end
		if shards.Model, err = m.model(t); err != nil {
			return err
		}
		shards.Named, blocks = t.Headed || m.Spec != nil, t.Blocks(shards.Model.Spec.Columns, m.Workers)
	}
	env := (&parallel.Env{Workers: m.Workers, Progress: m.Progress}).OrDefault()
	if !m.Env.InJob() {
		return m.dealAndSample(shards, round.Over(env, blocks), out)
	}
	if err := m.Env.checkShard(); err != nil {
		return err
	}
	return round.MapTo(out, shards, &round.Split{Index: m.Env.Partition, Count: m.Env.Maps, Blocks: blocks, Env: env})
}

// note gives the table's notes that have not been said, and returns all.
func (m *Mapper) note(t *table.Table, said []string) []string {
	var read notice.Remarks
	read.Note(t.Notes()...)
	read.Advise(m.Hint)
	m.Remark("note", slices.DeleteFunc(slices.Clone(read.Notes), func(note string) bool { return slices.Contains(said, note) })...)
	return read.Notes
}

func (m *Mapper) open(in io.Reader) (*table.Table, error) {
	name, options := "standard input", table.Options{HeaderOptional: true}
	if m.Env.Input != "" {
		if name = m.Env.Input; m.Env.Start > 0 {
			name = fmt.Sprintf("the split of %s from byte %d", m.Env.Input, m.Env.Start)
		}
	}
	if m.Spec != nil {
		options = m.Spec.Table
	}
	return table.Open([]table.Input{{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(in), nil }}}, options)
}

func (m *Mapper) model(t *table.Table) (*design.Model, error) {
	if m.Spec != nil {
		return m.Spec.Model, nil
	}
	spec, err := design.Plain(t.Columns())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name(), err)
	}
	spec.NonEventsKept = m.NonEventsKept
	family := m.Family
	family.Priors, family.InterceptSD = design.PlainPriors, cmp.Or(family.InterceptSD, VagueFamily.InterceptSD)
	family.SlopeSD, family.ShapeSD = cmp.Or(family.SlopeSD, VagueFamily.SlopeSD), cmp.Or(family.ShapeSD, VagueFamily.ShapeSD)
	return design.RawModel(spec, family), nil
}

func (m *Mapper) dealAndSample(shards consensus.Shards, whole round.Data, out io.Writer) error {
	measured, dealt, err := round.Make(whole, consensus.Deal{Measure: survey.Measure{Spec: shards.Model.Spec}, Shards: m.Settings.Shards, Seed: m.Settings.Seed})
	switch {
	case err != nil:
		return err
	case measured.Weight == 0:
		return notice.New(NoCompleteRows, "standard input has no complete rows")
	case measured.Dropped > 0:
		m.Remark("warning", consensus.DroppedWarning(measured.Dropped).Text)
	}
	return round.MapAll(out, dealt, shards)
}
