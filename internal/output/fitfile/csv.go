package fitfile

// This file writes the summary and the draws as CSV, and reads the draws back.

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

var summaryHeader = []string{"parameter", "mean", "sd", "q2.5", "q50", "q97.5", "ess_bulk", "ess_tail", "rhat"}

// WriteSummary writes summary.csv.
func WriteSummary(w io.Writer, names []string, summary []diagnose.Summary) error {
	rows := [][]string{summaryHeader}
	for j, s := range summary {
		rows = append(rows, summaryRow(names[j], s))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func summaryRow(name string, s diagnose.Summary) []string {
	row := append([]string{table.SafeCell(name)}, estimateCells(s.Mean, s.SD, s.Lower, s.Median, s.Upper)...)
	return append(row, fmt.Sprintf("%.0f", s.ESSBulk), fmt.Sprintf("%.0f", s.ESSTail), fmt.Sprintf("%.4f", s.Rhat))
}

// estimateCells keeps six digits of the sd, however far the mean is from 0.
func estimateCells(mean, sd float64, quantiles ...float64) (cells []string) {
	digits := 6
	if ratio := math.Abs(mean) / sd; ratio > 1 {
		digits += int(min(math.Log10(ratio), 11))
	}
	for _, v := range append([]float64{mean, sd}, quantiles...) {
		cells = append(cells, strconv.FormatFloat(v, 'g', digits, 64))
	}
	return cells
}

var notInStanName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// stanNames makes distinct identifiers, since Stan's tools read dots, colons and brackets as indexes.
func stanNames(names []string) []string {
	plain, taken := make([]string, len(names)), map[string]bool{}
	for j, name := range names {
		name = strings.Trim(notInStanName.ReplaceAllString(name, "_"), "_")
		if name == "" || name[0] <= '9' {
			name = "b" + name
		}
		for taken[name] {
			name += "_" + strconv.Itoa(j+1)
		}
		plain[j], taken[name] = name, true
	}
	return plain
}

// AppendDraw writes one line, with every digit.
func AppendDraw(line []byte, draw []float64, separator byte) []byte {
	for _, v := range draw {
		line = append(strconv.AppendFloat(line, v, 'g', -1, 64), separator)
	}
	line[len(line)-1] = '\n'
	return line
}

// cmdstanpy insists on a column lp__ and on the times, which gevreg does not keep, and so writes
// as 0, and on some warm-up. Under any algorithm but fixed_param it would also insist on the state of Stan's own sampler.
const (
	stanOpening = `# model = gevreg
# method = sample
#   num_samples = %d
#   num_warmup = 1
#   save_warmup = 0
#   thin = 1
#   algorithm = fixed_param
# id = %d
lp__,%s
`
	stanClosing = `#
#  Elapsed Time: 0 seconds (Warm-up)
#                0 seconds (Sampling)
#                0 seconds (Total)
#
`
)

func writeChain(w io.Writer, f *fitted.Fit, names []string, chain int) error {
	text := fmt.Appendf(nil, stanOpening, len(f.Draws[chain]), chain+1, strings.Join(stanNames(names), ","))
	for _, draw := range f.Draws[chain] {
		text = AppendDraw(append(text, "0,"...), draw, ',')
	}
	_, err := w.Write(append(text, stanClosing...))
	return err
}

// readChain passes over the sampler's own columns, whose names end in two underscores.
func readChain(text []byte, parameters, length int) ([][]float64, error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	switch {
	case err != nil:
		return nil, err
	case len(rows) != length+1 || !bytes.HasSuffix(text, []byte{'\n'}):
		return nil, notice.New(Damaged, "it should hold %d whole draws", length)
	}
	first := slices.IndexFunc(rows[0], func(name string) bool { return !strings.HasSuffix(name, "__") })
	if first < 0 || len(rows[0])-first != parameters {
		return nil, notice.New(Damaged, "its columns are not the model's parameters")
	}
	draws := make([][]float64, length)
	for i, row := range rows[1:] {
		for _, cell := range row[first:] {
			v, ok := table.ParseNumber(cell)
			if !ok {
				return nil, notice.New(Damaged, "draw %d holds something other than a number", i+1)
			}
			draws[i] = append(draws[i], v)
		}
	}
	return draws, nil
}
