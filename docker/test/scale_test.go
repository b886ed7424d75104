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

	"github.com/parquet-go/parquet-go"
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
func (s session) measure(data string, splits int) []cost {
	s.Helper()
	const mostMB = 300
	r := s.run(onHadoop(fit(data, "fit", "--link", "logit", "--overwrite", "--splits", strconv.Itoa(splits)), localRunner...)...)
	for line := range strings.Lines(r.stderr) {
		if strings.Contains(line, "done in") {
			s.Logf("%s in %d splits: %s", data, splits, strings.TrimSpace(line))
		}
	}
	costs := s.costs(r)
	for _, c := range costs {
		if c.mapperMB >= mostMB {
			s.Errorf("a mapper of the %s job held %d MB", c.round, c.mapperMB)
		}
	}
	return costs
}

func TestTallTable(t *testing.T) {
	s := newSession(t)
	small, data := map[string]int{}, s.tall(1_500_000)
	for _, c := range s.measure(data, 4) {
		small[c.round] = max(small[c.round], c.shuffled)
	}
	if cut := s.measure(data, 64)[0]; cut.shuffled > 2*small[cut.round] {
		t.Errorf("the profile shuffled %d bytes from 64 splits, and %d from 4", cut.shuffled, small[cut.round])
	}
	data = s.tall(10_000_000)
	for _, c := range s.measure(data, 4) {
		// The sketch grows with the square root of the rows, and the profile has more events to choose from.
		if float64(c.shuffled) > math.Sqrt(10/1.5)*float64(small[c.round]) {
			t.Errorf("the %s job shuffled %d bytes, and %d on 1,500,000 rows", c.round, c.shuffled, small[c.round])
		}
	}
	s.measure(data, 1)
}

func TestMapsReadRowGroups(t *testing.T) {
	s := newSession(t)
	type row struct {
		Y    bool    `parquet:"y"`
		X    float64 `parquet:"x"`
		Zone string  `parquet:"zone"`
	}
	var all []row
	for i := range 60_000 {
		all = append(all, row{i%7 == 0 || i%101 > 90, float64(i % 101), fmt.Sprint("z", i%3)})
	}
	s.check(parquet.WriteFile(filepath.Join(s.folder, "rows.parquet"), all, parquet.MaxRowsPerRowGroup(10_000), parquet.Compression(&parquet.Snappy)))
	data := s.put("rows.parquet")
	s.run(fit(data, "local", "--link", "logit")...)
	r := s.run(onHadoop(fit(data, "fit", "--link", "logit"), "--splits", "3")...)
	if s.says(r, "with 3 maps", "60,000 used"); strings.Contains(r.stderr, "copying") {
		t.Errorf("the driver read the rows:\n%s", r.stderr)
	}
	s.agrees(s.read("fit/summary.csv"), s.read("local/summary.csv"), monteCarlo)

	predict := []string{"gevreg", "predict", "--fit", "fit", "--data", data}
	r = s.run(onHadoop(predict, "--splits", "3")...)
	if s.says(r, "with 0 bytes shuffled"); r.stdout != s.run(predict...).stdout {
		t.Error("the engines' scores differ")
	}
}
