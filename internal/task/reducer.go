package task

// This file holds gevreduce's bare use: draws in, the combined posterior out.

import (
	"fmt"
	"io"
	"strings"

	"github.com/gevreg/gevreg/internal/consensus"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/words"
)

// Reducer combines the shards' draws.
type Reducer struct {
	// Settings give Combine, and Keep if it is not the mappers'.
	Settings fitfile.Settings
	Summary  bool
	Env      Environment
	Remark   func(kind string, texts ...string)
}

// Run writes a header and a line for each kept draw or, for Summary, the rows of summary.csv.
func (r *Reducer) Run(in io.Reader, out io.Writer) error {
	if r.Env.Reduces > 1 {
		return fmt.Errorf("the job has %d reducers, but the weights need every draw of every shard; use -numReduceTasks 1", r.Env.Reduces)
	}
	result, err := consensus.Shards{Settings: r.Settings}.Reduce(record.Read[consensus.Message](in, consensus.RoundName))
	if err != nil {
		return err
	}
	r.Remark("warning", result.Warnings...)
	r.Remark("note", consensus.Verdict(len(result.Shards), result.Warnings))
	if r.Summary {
		return fitfile.WriteSummary(out, result.Names, result.Summary)
	}
	header := make([]string, len(result.Names))
	for j, name := range result.Names {
		header[j] = fitfile.Cell(words.OneLine(name))
	}
	text := []byte(strings.Join(header, "\t") + "\n")
	for _, draw := range result.Draws[0] {
		text = fitfile.AppendDraw(text, draw, '\t')
	}
	_, err = out.Write(text)
	return err
}
