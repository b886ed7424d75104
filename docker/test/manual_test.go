//go:build cluster

package test

// This file runs the manual's commands as they are printed.

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestManual(t *testing.T) {
	s := newSession(t)
	// A reader may have typed these already, so the manual's two folders move under the test's own.
	home := strings.TrimPrefix(s.home, "hdfs://")
	moved := strings.NewReplacer("/data", home+"/data", "/fits", home+"/fits")
	for _, page := range []string{"hadoop.md", "hadoop-by-hand.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		s.check(err)
		ran := 0
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if strings.Contains(block[1], "go build") { // it is typed in the clone, not on the edge node
				continue
			}
			r := s.run("bash", "-ec", moved.Replace(block[1]))
			t.Logf("a block of %s took %.0f s:\n%s", page, r.took.Seconds(), r.stdout)
			s.says(r, "Intercept", "x3", "xi")
			ran++
		}
		if ran == 0 {
			t.Errorf("%s has no commands", page)
		}
	}
}
