//go:build cluster

package test

// This file checks each way of fitting on a healthy cluster.

import (
	"slices"
	"strings"
	"testing"
)

// vague are the paper's priors, which the bare mapper uses too.
var vague = []string{"--priors", "plain", "--intercept-sd", "100", "--prior-sd", "100", "--shape-sd", "100"}

// reference is the posterior from MCMC on all rows, on one machine.
func (s session) reference(data string) string {
	s.Helper()
	s.run(fit(data, "reference", append([]string{"--method", "mcmc"}, vague...)...)...)
	return s.read("reference/summary.csv")
}

func TestMethods(t *testing.T) {
	s := newSession(t)
	data := s.paper(100_000)
	reference := s.reference(data)
	spread := func(s session, job string) {
		s.Helper()
		used := s.workersUsed(job)
		if s.Logf("%s ran tasks on %d workers", job, used); used < 2 {
			s.Error("want more than one worker")
		}
	}
	t.Run("hand-typed", func(t *testing.T) {
		s := s.in(t)
		job, summary := s.handTyped(data, 12)
		s.agrees(summary, reference, corrected)
		s.says(job, "Combining rule's error")
		spread(s, jobs(job)[0])
	})
	for _, method := range []struct {
		name     string
		flags    []string
		mostJobs int
		limit    tolerance
	}{
		{"consensus", []string{"--method", "consensus"}, 3, corrected},
		{"default", nil, 4, monteCarlo},
	} {
		t.Run(method.name, func(t *testing.T) {
			s := s.in(t)
			out := s.home + "/" + method.name
			r := s.run(onHadoop(fit(data, out, slices.Concat(vague, method.flags)...), "--splits", "4")...)
			t.Logf("took %.0f s:\n%s", r.took.Seconds(), r.stderr)
			s.says(r, "100,000 used, 0 dropped")
			s.says(s.run("gevreg", "summary", "--fit", out), "100,000 used, 0 dropped")
			s.agrees(s.run("hdfs", "dfs", "-cat", out+"/summary.csv").stdout, reference, method.limit)
			ids := jobs(r)
			if len(ids) < 2 || len(ids) > method.mostJobs {
				t.Fatalf("ran %d jobs; want 2 to %d", len(ids), method.mostJobs)
			}
			spread(s, ids[len(ids)-1])
		})
	}
	s.leftNothing()
}

// One stray value decides the slope. The job must still succeed, or Hadoop would throw its output away.
func TestAReducerThatFailsItsCheck(t *testing.T) {
	s := newSession(t)
	s.write("stray.csv", s.run("gevreg", "simulate", "--rows", "24000", "--coef", "-2,0.5", "--xi", "0").stdout+"0,99999\n")
	job, output := s.handTyped(s.put("stray.csv"), 3)
	s.says(job, "FAILED diagnostics: read the first line of the output=1", "Launched reduce tasks=1")
	first, rest, _ := strings.Cut(output, "\n")
	if !strings.HasPrefix(first, "FAILED: x1 holds 99999") || !strings.HasPrefix(rest, "# parameter,mean") || strings.Count("\n"+rest, "\n# ") != strings.Count(rest, "\n") {
		t.Errorf("want the cause, and then the summary as comments; got:\n%s", output)
	}
}
