package task

// This file holds the mapper of the engine's jobs. Its standard input is only the indexes of its splits.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// mapping is the work on one split.
type mapping struct {
	*Job
	Task
	index      int
	sender     *sender
	files      watch
	tally      Tally
	kept, text *Spool // each is nil unless the job asks for it
}

// Map runs the round on each of its splits in turn. It fails only where another attempt may not.
func (j *Job) Map(t Task, in io.Reader, out io.Writer) error {
	line, err := io.ReadAll(in)
	s := &sender{out: bufio.NewWriterSize(out, 1<<16), routes: routes(max(t.Reduces, 1))}
	for field := range bytes.FieldsSeq(line) { // the reducer misses any split that no map was given
		m := &mapping{Job: j, Task: t, sender: s, files: watch{store: t.Store}, tally: Tally{Rows: -1}}
		err = cmp.Or(err, m.serve(string(field)))
	}
	return cmp.Or(err, s.failure, s.out.Flush())
}

func (m *mapping) serve(index string) (err error) {
	if m.index, err = strconv.Atoi(index); err != nil || m.index < 0 || m.index >= len(m.Splits) {
		m.index, err = -1, notice.New(BrokenJob, "a map was given %.40q, and not the index of a split; remove any property that changes the job's input", index)
	} else {
		err = m.run()
	}
	if failure := m.files.failure.Load(); err != nil && failure != nil && m.Retried {
		return *failure
	}
	if err != nil {
		sendJSON(m.sender, 0, failureLine, int64(m.index), notice.Of(err))
	}
	m.tally.PeakBytes = peakBytes()
	sendJSON(m.sender, 0, tallyLine, int64(m.index), m.tally)
	return nil
}

func (m *mapping) run() error {
	job, err := m.load("gevmap")
	if err != nil {
		return err
	}
	own := m.Splits[m.index]
	split := &round.Split{
		Index: m.index, Count: len(m.Splits), Share: own.Share, Before: own.Before.Rows, Blocks: m.blocks,
		Env: parallel.Env{Context: context.Background(), Workers: max(m.Cores, 1), Progress: m.Board},
		Route: func(part int, block *table.Block) {
			raw, _ := block.AppendBinary(nil)
			m.sender.send(part, blockLine, sortable(block.Number(0)), base64.StdEncoding.AppendEncode(nil, raw), nil)
		},
	}
	if m.Keep {
		if m.kept, err = NewSpool(""); err != nil {
			return m.cannotWrite(err)
		}
		defer m.kept.Discard()
	}
	if job != nil && job.Info().Header != "" {
		if m.text, err = NewSpool(""); err != nil {
			return m.cannotWrite(err)
		}
		defer m.text.Discard()
		_, _ = m.text.WriteString(job.Info().Header) // Save reports a failure
		split.Text = m.text
	}
	if job == nil {
		err = round.Skim(split, func(*table.Block) (struct{}, error) { return struct{}{}, nil }, func(struct{}) error { return nil })
	} else {
		err = job.MapTo(&recordSender{sender: m.sender, split: m.index}, split)
	}
	if err == nil && m.text != nil {
		err = m.cannotWrite(m.text.Save(m.Store, m.Output, TextFile(m.index)))
	}
	if err == nil && m.kept != nil && m.tally.Rows >= 0 {
		m.kept.EndBlocks()
		err = m.cannotWrite(m.kept.Save(m.Store, m.Output, RowsFile(m.index)))
	}
	return err
}

func (m *mapping) cannotWrite(err error) error {
	if m.files.see(err); err != nil {
		return notice.New(CannotKeep, "a map cannot write its file in the scratch folder, by way of its worker's disk: %w; check that both have room", err)
	}
	return nil
}

// blocks yields the split's rows, numbered as far as the job knows how.
func (m *mapping) blocks(yield func(*table.Block, error) bool) {
	source, before, rows := m.parsed, m.Splits[m.index].Before, int64(0)
	if m.Table == nil {
		source = m.unpacked()
	}
	for block, err := range source {
		if err != nil {
			yield(nil, err)
			return
		}
		for i := range block.Runs {
			run := &block.Runs[i]
			if run.Number += before.Rows; m.Settled && run.Split > 0 {
				run.Line, run.Split = run.Line+before.Lines, 0
			}
		}
		if rows += int64(block.Rows); !yield(block, nil) {
			return
		}
	}
	m.tally.Rows = rows
}

// lent lets a round hand back the memory of all of a block's numbers.
func lent(block *table.Block) *table.Block {
	columns := block.Columns
	block.Done = func() {
		for _, c := range columns {
			table.Recycle(c.Numbers)
		}
	}
	return block
}

func (m *mapping) parsed(yield func(*table.Block, error) bool) {
	split, common := m.Splits[m.index], *m.Table
	common.Options.Parquet, common.Options.Unzip = m.Formats.Parquet, m.Formats.Unzip
	var inputs []table.Input
	for _, f := range split.Files {
		inputs = append(inputs, table.Input{Name: cmp.Or(f.Name, f.Address), Path: f.Address, Open: m.files.opener(f), Partition: f.Partition})
	}
	own := common.Split(m.index, inputs, split.Stretch)
	defer func() { m.tally.Found = own.Found() }()
	if m.Keep {
		m.tally.Numeric = make([]bool, len(m.Columns))
	}
	for block, err := range own.Blocks(m.Columns, max(m.Cores, 1)) {
		if err != nil {
			yield(nil, err)
			return
		}
		if m.Keep {
			m.tally.KeptBytes += m.kept.AddBlock(block)
			for i, c := range block.Columns {
				m.tally.Numeric[i] = m.tally.Numeric[i] || c.Codes == nil && c.Missing < block.Rows
			}
		}
		if !yield(lent(block), nil) {
			return
		}
	}
}

// unpacked picks the job's columns from those held. With no Held, it takes the blocks as they are.
func (m *mapping) unpacked() iter.Seq2[*table.Block, error] {
	at := make([]int, len(m.Columns))
	for i, r := range m.Columns {
		at[i] = slices.IndexFunc(m.Held, func(held table.Request) bool { return held.Key() == r.Key() })
	}
	return func(yield func(*table.Block, error) bool) {
		for block, err := range readBlocks(m.files.opener(m.Splits[m.index].Files[0])) {
			if err == nil && m.Held != nil {
				held := lent(block).Columns
				block.Columns = make([]table.Column, len(at))
				for i, r := range m.Columns {
					block.Columns[i] = held[at[i]].As(r)
				}
			}
			if !yield(block, err) {
				return
			}
		}
	}
}
