package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gevreg/gevreg/"

// layers lists the folders from the bottom up. A package imports only from its own layer and those before it.
var layers = [][]string{
	{"internal/base"},
	{"internal/numeric"},
	{"pkg/gevmodel", "pkg/amh", "pkg/vbmix"},
	{"internal/data"},
	{"internal/model"},
	{"internal/round"},
	{"internal/method"},
	{"internal/score"},
	{"internal/output"},
	{"internal/task"},
	{"internal/engine"},
	{"pkg/gevreg"},
	{"internal/command"},
	{"driver", "mapper", "reducer"},
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") })
	})
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list gave %v: %s", err, out)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsFollowTheLayers(t *testing.T) {
	t.Parallel()
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...") {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if own := layerOf(paths[0]); own < 0 || strings.HasPrefix(imported, module) && layerOf(imported) > own {
				t.Errorf("%s is in no layer, or imports %s from a later one", paths[0], imported)
			}
		}
	}
}

// The two programs are shipped to every node, so they carry no engine, report or library.
func TestMapperAndReducerStopAtTheStreamingLoop(t *testing.T) {
	t.Parallel()
	for _, path := range goList(t, "-deps", module+"mapper/gevmap", module+"reducer/gevreduce") {
		if path == module+"internal/output/report" || path == module+"pkg/gevreg" || strings.HasPrefix(path, module+"internal/engine") {
			t.Errorf("they import %s", path)
		}
	}
}
