//go:build cluster

package test

// This file checks that the shuffles, and the mappers' memory, do not grow with the table.

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const tallPredictors = 20

// tall writes the benchmarks' table: xⱼ = 0.8 zⱼ + 0.6 z₀, slopes evenly spaced from
// −0.25 to 0.3, and a logit link with an intercept of −4.9, so about 1% of rows are events.
func (s session) tall(rows int) string {
	s.Helper()
	name := fmt.Sprintf("tall-%d.csv", rows)
	file, err := os.Create(filepath.Join(s.folder, name))
	s.check(err)
	out, random := bufio.NewWriterSize(file, 1<<20), rand.New(rand.NewPCG(1, 1))
	line := []byte("y")
	for j := range tallPredictors {
		line = fmt.Append(line, ",x", j+1)
	}
	_, _ = out.Write(append(line, '\n')) // Flush reports a failure
	for range rows {
		line = append(line[:0], '0')
		shared, eta := random.NormFloat64(), -4.9
		for j := range tallPredictors {
			x := math.Round(1e5*(0.8*random.NormFloat64()+0.6*shared)) / 1e5
			eta += (-0.25 + 0.55*float64(j)/(tallPredictors-1)) * x
			line = strconv.AppendFloat(append(line, ','), x, 'f', -1, 64)
		}
		if random.Float64() < 1/(1+math.Exp(-eta)) {
			line[0] = '1'
		}
		_, _ = out.Write(append(line, '\n'))
	}
	s.check(out.Flush())
	s.check(file.Close())
	return name
}

// cost is what gevreg says of a finished job. The bytes are Hadoop's own count.
type cost struct {
	round              string
	shuffled, mapperMB int
}

func (s session) costs(r result) (found []cost) {
	s.Helper()
	done := regexp.MustCompile(`\((\w+)\): done in \d+ s, with (\d+) bytes shuffled; the largest gevmap held (\d+) MB`)
	for _, job := range done.FindAllStringSubmatch(regexp.MustCompile(`(\d),`).ReplaceAllString(r.stderr, "$1"), -1) {
		shuffled, _ := strconv.Atoi(job[2]) // the pattern admits only digits
		held, _ := strconv.Atoi(job[3])
		found = append(found, cost{job[1], shuffled, held})
	}
	if len(found) != len(jobs(r)) || len(found) < 3 {
		s.Fatalf("want a cost for each of three jobs or more:\n%s", r.stderr)
	}
	return found
}

// The local runner has the cluster's tasks and counters, and spares a hundred starts of Java.
func TestTallTable(t *testing.T) {
	s := newSession(t)
	const mostMB = 300
	measure := func(data string, splits int) []cost {
		r := s.run(onHadoop(fit(data, "fit", "--link", "logit", "--overwrite", "--splits", strconv.Itoa(splits)), localRunner...)...)
		for line := range strings.Lines(r.stderr) {
			if strings.Contains(line, "done in") {
				t.Logf("%s in %d splits: %s", data, splits, strings.TrimSpace(line))
			}
		}
		costs := s.costs(r)
		for _, c := range costs {
			if c.mapperMB >= mostMB {
				t.Errorf("a mapper of the %s job held %d MB", c.round, c.mapperMB)
			}
		}
		return costs
	}
	small := map[string]int{}
	for _, c := range measure(s.tall(1_000_000), 12) {
		small[c.round] = max(small[c.round], c.shuffled)
	}
	data := s.tall(10_000_000)
	large := measure(data, 12)
	// A sampled row is its cells and two numbers more, each 8 bytes in base 64. A tenth is allowed for framing.
	const rowBytes = (1 + tallPredictors + 2) * 8 * 4 / 3
	if most := 12 * 20_000 * rowBytes * 11 / 10; large[0].shuffled > most {
		t.Errorf("the profile shuffled %d bytes, and 20,000 rows a split need at most %d", large[0].shuffled, most)
	}
	for _, c := range large[1:] {
		if float64(c.shuffled) > 1.25*float64(small[c.round]) {
			t.Errorf("the %s job shuffled %d bytes, and %d on a tenth of the rows", c.round, c.shuffled, small[c.round])
		}
	}
	measure(data, 1)
}
