//go:build cluster

package test

// This file checks group-level effects and typed columns on a healthy cluster.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The table is sorted by its dates, so only later splits show that the day comes first.
func TestGroupsAndTypes(t *testing.T) {
	s := newSession(t)
	rng, lines := rand.New(rand.NewPCG(1, 2)), []string{"y,opened,amount,branch"}
	for row := range 30_000 {
		amount, branch, y := rng.IntN(5000), rng.IntN(300), "N"
		if rng.Float64() < 1/(1+math.Exp(3-float64(amount)/4000-math.Cos(float64(branch)))) {
			y = "Y"
		}
		lines = append(lines, fmt.Sprintf(`%s,%d/%d/2024,"$%d,%03d",%04d`, y, 1+row*28/30_000, 1+rng.IntN(12), 1+amount/1000, amount%1000, branch))
	}
	s.write("branches.csv", strings.Join(lines, "\n")+"\n(30000 rows)\n")
	data := s.put("branches.csv")
	command := []string{"gevreg", "fit", "--data", data, "--formula", "y ~ amount + (1 | branch)", "--where", `opened < "2024-10-15"`, "--link", "logit"}
	s.run(slices.Concat(command, []string{"--out", "local"})...)
	if ids := jobs(s.run(onHadoop(command, "--out", "cluster", "--splits", "3")...)); len(ids) != 2 {
		t.Errorf("ran %d jobs; want 2", len(ids))
	}
	s.agrees(s.read("cluster/summary.csv"), s.read("local/summary.csv"), monteCarlo)
	counts := func(file string) (all []string) {
		for line := range strings.Lines(s.read(file)) {
			cells := strings.Split(line, ",")
			all = append(all, cells[0]+cells[9]+","+cells[10])
		}
		return all
	}
	if !slices.Equal(counts("cluster/levels.csv"), counts("local/levels.csv")) {
		t.Error("the levels' rows and events differ from the local engine's")
	}
	predict := []string{"gevreg", "predict", "--fit", "cluster", "--data", data}
	if s.run(onHadoop(predict, "--splits", "2")...).stdout != s.run(predict...).stdout {
		t.Error("the predictions differ from the local engine's")
	}
	s.leftNothing()
}
