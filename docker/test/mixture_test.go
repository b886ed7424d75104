//go:build cluster

package test

// This file checks gevreg mix on a healthy cluster.

import (
	"testing"

	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
)

func TestMixture(t *testing.T) {
	s := newSession(t)
	s.write("pooled.csv", mixturetest.CSV(mixturetest.Simulate(100_000, 3, 1)))
	data := s.put("pooled.csv")
	mix := func(out string, flags ...string) []string {
		return append([]string{"gevreg", "mix", "--data", data, "--formula", "y ~ .", "--components", "3", "--out", out}, flags...)
	}
	s.run(mix("local")...)

	r := s.run(onHadoop(mix("cluster"), "--splits", "3")...)
	s.Logf("%d jobs took %.0f s", len(jobs(r)), r.took.Seconds())
	if n := len(jobs(r)); n < 2 || n > 6 {
		s.Errorf("ran %d jobs; want 2 to 6:\n%s", n, r.stderr)
	}
	s.says(r, "100,000 used, 0 dropped", "The computation passed its checks")
	s.agrees(s.read("cluster/summary.csv"), s.read("local/summary.csv"), tolerance{0.1, 1.05, 0.05})

	predict := []string{"gevreg", "predict", "--fit", "cluster", "--data", data, "--component-probabilities"}
	if s.run(onHadoop(predict, "--splits", "2")...).stdout != s.run(predict...).stdout {
		s.Error("the engines' predictions differ")
	}

	r = s.run(onHadoop(mix("vb", "--method", "vb", "--starts", "2"), "--splits", "2")...)
	s.says(r, "fits a subsample: 20,000 of the 100,000 rows")
	s.leftNothing()
}
