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
	for page, heading := range map[string]string{"hadoop.md": "Fitting on Hadoop", "streaming.md": "A Streaming job by hand"} {
		text, err := os.ReadFile("../../docs/" + page)
		s.check(err)
		_, section, _ := strings.Cut(string(text), "# "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		ran := 0
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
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
