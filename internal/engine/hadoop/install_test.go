package hadoop

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
)

func TestMismatchedBuilds(t *testing.T) {
	t.Parallel()
	build := func(system, processor, revision string) *debug.BuildInfo {
		return &debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: processor}, {Key: "vcs.revision", Value: revision}}}
	}
	own, cluster := build("darwin", "arm64", "0123456789"), &installation{onYARN: true, system: "linux"}
	if problem := cluster.mismatch(build("linux", "amd64", "0123456789"), own); problem != "" {
		t.Errorf("a build for the workers %s", problem)
	}
	for want, got := range map[string]string{
		"from commit abcdef01, and gevreg from commit 01234567": cluster.mismatch(build("linux", "amd64", "abcdef0123"), own),
		"darwin/arm64, but a cluster's workers run Linux":       cluster.mismatch(own, own),
		"plan9/arm, but the local runner is on":                 (&installation{}).mismatch(build("plan9", "arm", "0123456789"), own),
		"linux/arm64, but gevmap for linux/amd64":               (&installation{onYARN: true, system: "linux", platform: "linux/amd64"}).mismatch(build("linux", "arm64", "0123456789"), own),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}

func TestBinariesThatAreNotThere(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	refused := func(want string) {
		t.Helper()
		if err := (&installation{}).findBinaries(folder); err == nil || !strings.Contains(err.Error(), want) || notice.Of(err).Code != BadBinary {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	refused("gevmap is missing")
	check(t, os.WriteFile(filepath.Join(folder, "gevmap"), []byte("#!/bin/sh\n"), 0o600))
	refused("gevmap is another program")
}
