package task

// This file holds the mapper of the engine's jobs.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// Map runs the round on one split. It fails only if its input or output does.
func (j *Job) Map(env Environment, board *progress.Board, in io.Reader, out io.Writer) error {
	s := &sender{out: bufio.NewWriterSize(out, 1<<16), routes: routes(max(env.Reduces, 1))}
	lines, tally := &lineCounter{in: in}, Tally{}
	index, err := j.find(env)
	if err == nil {
		tally.Rows, err = j.mapSplit(index, max(env.Cores, 1), board, lines, s)
	}
	if err != nil {
		sendJSON(s, 0, failureLine, int64(index), notice.Of(err))
	}
	// Hadoop fails a task that leaves input unread, and later splits need this one's lines.
	if _, err := io.Copy(io.Discard, lines); err != nil {
		return err
	}
	tally.Lines, tally.PeakBytes = lines.count, peakBytes()
	sendJSON(s, 0, tallyLine, int64(index), tally)
	return cmp.Or(s.failure, s.out.Flush())
}

var server = regexp.MustCompile(`^[^/:]+:(//[^/]*)?`)

// find checks that Hadoop cut the files as the engine expected, since rows are numbered by that.
func (j *Job) find(env Environment) (int, error) {
	path := server.ReplaceAllString(env.Input, "")
	index := slices.IndexFunc(j.Splits, func(s Split) bool {
		return s.Path == path && s.Start == int64(env.Start) && (s.Length == int64(env.Length) || j.Layouts == nil)
	})
	if index < 0 || env.Maps != len(j.Splits) {
		return -1, notice.New(table.Changed, "a map was given %d bytes from byte %d of %s, as one of %d splits, and that is none of the %d expected; check that nothing is writing to the table",
			env.Length, env.Start, env.Input, env.Maps, len(j.Splits))
	}
	return index, nil
}

func (j *Job) mapSplit(index, workers int, board *progress.Board, in io.Reader, s *sender) (rows int64, err error) {
	job, err := j.load("gevmap")
	if err != nil {
		return 0, err
	}
	var columns []table.Request
	if job != nil {
		columns = job.Info().Columns
	}
	blocks := madeBlocks(in)
	if split := j.Splits[index]; j.Layouts != nil {
		blocks = j.Layouts[split.Layout].Blocks(in, split.Stretch, columns, workers)
	}
	rows = -1
	split := &round.Split{
		Index: index, Count: len(j.Splits), Env: parallel.Env{Context: context.Background(), Workers: workers, Progress: board},
		Route: func(part int, block *table.Block) {
			s.send(part, blockLine, sortable(block.Number(0)), blockText(block), nil)
		},
		Blocks: func(yield func(*table.Block, error) bool) {
			var seen int64
			for block, err := range blocks {
				if !yield(block, err) || err != nil {
					return
				}
				seen += int64(block.Rows)
			}
			rows = seen
		},
	}
	if job == nil {
		for _, err = range split.Blocks { //nolint:revive // reading counts them, and an error comes last
		}
		return rows, err
	}
	text := bufio.NewWriterSize(&textSender{sender: s, split: index}, 1<<16)
	_, _ = text.WriteString(job.Info().Header) // the sender keeps any failure
	split.Text = text
	err = job.MapTo(&recordSender{sender: s, split: index}, split)
	return rows, cmp.Or(err, text.Flush())
}

// WriteBlock writes one line of a data set that madeBlocks can read.
func WriteBlock(w io.Writer, block *table.Block) error {
	_, err := fmt.Fprintf(w, "%s%s\n", blockMark, blockText(block))
	return err
}

func blockText(block *table.Block) []byte {
	raw, _ := block.AppendBinary(nil)
	return base64.StdEncoding.AppendEncode(nil, raw)
}

// madeBlocks reads a part of the data set that an earlier job made.
func madeBlocks(in io.Reader) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		lines := bufio.NewReaderSize(in, 1<<16)
		for {
			line, err := lines.ReadBytes('\n')
			if errors.Is(err, io.EOF) && len(line) == 0 {
				return
			}
			if bytes.HasPrefix(line, []byte(outcomeMark)) {
				continue
			}
			block := &table.Block{}
			raw, textErr := base64.StdEncoding.AppendDecode(nil, bytes.TrimPrefix(line, []byte(blockMark)))
			if err := cmp.Or(err, textErr, block.UnmarshalBinary(raw)); err != nil {
				yield(nil, notice.New(BrokenJob, "the rows that the last job wrote are damaged: %w", err))
				return
			}
			if !yield(block, nil) {
				return
			}
		}
	}
}

type lineCounter struct {
	in    io.Reader
	count int64
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	c.count += int64(bytes.Count(p[:n], []byte{'\n'}))
	return n, err
}
