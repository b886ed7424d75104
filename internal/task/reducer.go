package task

// This file holds gevreduce's bare use: draws in, the combined posterior out.

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
)

// Reducer combines the shards' draws.
type Reducer struct {
	// Settings give Combine, Uncorrected, and Keep if it is not the mappers'.
	Settings fitted.Settings
	Summary  bool
	Env      Environment
	Remark   func(kind string, texts ...string)
	Hint     func(*notice.Notice) string
	// Reporter takes Hadoop's reporter lines.
	Reporter io.Writer
}

// Run writes a header and a line for each kept draw or, for Summary, the rows of summary.csv. A failed diagnostic is then an error.
//
// On Hadoop a task that fails is run again, and then its job's output is thrown away. So there a failed
// diagnostic is counted instead, and heads the output, whose other lines become comments that no reader takes for a result.
func (r *Reducer) Run(in io.Reader, out io.Writer) error {
	if r.Env.Reduces > 1 {
		return notice.New(ManyReducers, "the job has %d reducers, but the weights need every draw of every shard", r.Env.Reduces)
	}
	result, err := consensus.Shards{Settings: r.Settings}.Reduce(record.Read[consensus.Message](in, consensus.RoundName))
	if err != nil {
		return err
	}
	d := result.Diagnostics
	d.Advise(r.Hint)
	r.Remark("warning", d.Warnings...)
	r.Remark("note", append(d.Notes, d.Verdict)...)
	var text bytes.Buffer
	if err := r.write(&text, result); err != nil {
		return err
	}
	if d.Failures == nil || !r.Env.InJob() {
		if r.Env.InJob() && d.Correction != nil && d.Correction.RuleError != nil {
			r.count("Combining rule's error in hundredths of a posterior sd", int64(min(100**d.Correction.RuleError, 1e15)))
		}
		_, err = text.WriteTo(out)
		return cmp.Or(err, d.Err())
	}
	r.Remark("failed", d.Failures...)
	r.count("FAILED diagnostics: read the first line of the output", int64(len(d.Failures)))
	_, err = fmt.Fprintf(out, "FAILED: %s\n# %s\n", words.OneLine(strings.Join(d.Failures, " ")), strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", "\n# "))
	return err
}

// count adds to a counter, which hadoop jar prints when the job ends.
func (r *Reducer) count(name string, n int64) {
	_, _ = fmt.Fprintf(r.Reporter, "reporter:counter:gevreg,%s,%d\n", name, n) // if Hadoop has gone, so will the task
}

func (r *Reducer) write(out io.Writer, result *consensus.Result) error {
	if r.Summary {
		return fitfile.WriteSummary(out, result.Names, result.Summary)
	}
	header := make([]string, len(result.Names))
	for j, name := range result.Names {
		header[j] = table.SafeCell(words.OneLine(name))
	}
	text := []byte(strings.Join(header, "\t") + "\n")
	for _, draw := range result.Draws[0] {
		text = fitfile.AppendDraw(text, draw, '\t')
	}
	_, err := out.Write(text)
	return err
}
