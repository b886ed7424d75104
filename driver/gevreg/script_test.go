package main

// This file runs the scripts in testdata/script against the three real programs.

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	build := exec.Command("go", "build", "-o", bin, "./driver/gevreg", "./mapper/gevmap", "./reducer/gevreduce")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("ROOT", root)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": positive(exitStatus), "lines": positive(lineCount), "near": positive(nearValue), "agree": meansAgree, "manual": positive(runManual),
			"holds": holdsTruth, "alike": positive(sdsAgree), "table": positive(writeTable),
		},
	})
}

func positive(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

func scriptNumber(ts *testscript.TestScript, text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	ts.Check(err)
	return v
}

// exitStatus is "status N PROGRAM ARGS...". It also fails on a panic, which exits 2 as wrong usage does.
func exitStatus(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("exit status %d, want %s with no panic", status, args[0])
	}
}

// lineCount is "lines FILE N".
func lineCount(ts *testscript.TestScript, args []string) {
	if n := strings.Count(ts.ReadFile(args[0]), "\n"); strconv.Itoa(n) != args[1] {
		ts.Fatalf("%s has %d lines, want %s", args[0], n, args[1])
	}
}

func scriptTable(ts *testscript.TestScript, file string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(ts.ReadFile(file))).ReadAll()
	ts.Check(err)
	if len(rows) < 2 {
		ts.Fatalf("%s has no rows", file)
	}
	return rows
}

// rowName is a row's first cell or, in a mixture's summary, its first two with a colon between.
func rowName(rows [][]string, row []string) string {
	if rows[0][0] == "component" {
		return row[0] + ":" + row[1]
	}
	return row[0]
}

func scriptCell(ts *testscript.TestScript, rows [][]string, row, column string) float64 {
	i, j := slices.IndexFunc(rows, func(r []string) bool { return rowName(rows, r) == row }), slices.Index(rows[0], column)
	if i < 0 || j < 0 {
		ts.Fatalf("there is no row %s or no column %s", row, column)
	}
	return scriptNumber(ts, rows[i][j])
}

// nearValue is "near CSV ROW COLUMN VALUE TOLERANCE", where ROW is a rowName.
func nearValue(ts *testscript.TestScript, args []string) {
	if got := scriptCell(ts, scriptTable(ts, args[0]), args[1], args[2]); !(math.Abs(got-scriptNumber(ts, args[3])) <= scriptNumber(ts, args[4])) {
		ts.Fatalf("the %s of %s is %v, want %s ± %s", args[2], args[1], got, args[3], args[4])
	}
}

// meansAgree is "agree SUMMARY REFERENCE SDS": no mean is farther from the reference's than that many of its sds.
func meansAgree(ts *testscript.TestScript, negated bool, args []string) {
	got, want, worst := scriptTable(ts, args[0]), scriptTable(ts, args[1]), 0.0
	for _, row := range want[1:] {
		name := rowName(want, row)
		worst = max(worst, math.Abs(scriptCell(ts, got, name, "mean")-scriptCell(ts, want, name, "mean"))/scriptCell(ts, want, name, "sd"))
	}
	if len(got) != len(want) || (worst <= scriptNumber(ts, args[2])) == negated {
		ts.Fatalf("%d and %d rows, whose means differ by up to %.2f sds", len(got), len(want), worst)
	}
}

// sdsAgree is "alike SUMMARY REFERENCE RATIO": no sd differs from the reference's by more than that factor.
func sdsAgree(ts *testscript.TestScript, args []string) {
	got, want := scriptTable(ts, args[0]), scriptTable(ts, args[1])
	for _, row := range want[1:] {
		name := rowName(want, row)
		if ratio := scriptCell(ts, got, name, "sd") / scriptCell(ts, want, name, "sd"); !(max(ratio, 1/ratio) <= scriptNumber(ts, args[2])) {
			ts.Fatalf("the sd of %s is %.2f times the reference's", name, ratio)
		}
	}
}

// holdsTruth is "holds SUMMARY ROW TRUTH SD": the mean is within three of its sds of the truth, and that sd is at most SD.
func holdsTruth(ts *testscript.TestScript, negated bool, args []string) {
	rows := scriptTable(ts, args[0])
	mean, sd := scriptCell(ts, rows, args[1], "mean"), scriptCell(ts, rows, args[1], "sd")
	if (math.Abs(mean-scriptNumber(ts, args[2])) <= 3*sd) == negated || !(sd <= scriptNumber(ts, args[3])) {
		ts.Fatalf("%s is %v ± %v, and the truth is %s", args[1], mean, sd, args[2])
	}
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// runManual is "manual PAGE [HEADING]". It runs the page's shell blocks, or those under one heading.
func runManual(ts *testscript.TestScript, args []string) {
	text, script := ts.ReadFile(filepath.Join(ts.Getenv("ROOT"), args[0])), ""
	if len(args) > 1 {
		_, text, _ = strings.Cut(text, "# "+args[1]+"\n")
		text, _, _ = strings.Cut(text, "\n## ")
	}
	for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
		script += block[1]
	}
	if script == "" {
		ts.Fatalf("found no commands")
	}
	ts.Check(ts.Exec("bash", "-euo", "pipefail", "-c", script))
}
