//go:build sql

package query_test

// This file runs the cases in real engines, and sets each row's p against Predict's. .ci/sql installs what it needs.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/pkg/gevreg"
)

var (
	engines = flag.String("engines", "duckdb,postgres,sqlite,sqlite-utf16", "also spark and spark-ansi, which need pyspark")
	only    = flag.String("cases", "", "run only the cases that match")
	timed   = flag.Int("rows", 0, "measure the speed on so many thousand rows")
)

// tolerance is relative, so it holds the rarest probability to more than the manual's 1e-6.
const tolerance = 1e-6

type result struct {
	Columns []string
	Rows    [][2]json.RawMessage // the first cell and the last
	Error   string
	Seconds float64
}

// session gathers statements, each with a check of its result.
type session struct {
	engine, dialect string
	statements      []string
	checks          []func(result)
}

func newSession(engine string) *session {
	dialect, _, _ := strings.Cut(engine, "-")
	return &session{engine: engine, dialect: dialect}
}

func (s *session) add(sql string, check func(result)) {
	s.statements, s.checks = append(s.statements, sql), append(s.checks, check)
}

func (s *session) must(t *testing.T, sql string) {
	s.add(sql, func(r result) {
		if r.Error != "" {
			t.Errorf("%.80s: %s", sql, r.Error)
		}
	})
}

// run checks each result as it comes, since Spark takes minutes over them all.
func (s *session) run(t *testing.T) {
	runner := exec.CommandContext(t.Context(), "python3", "testdata/engines.py", s.engine)
	runner.Stdin, runner.Stderr = bytes.NewReader(must(json.Marshal(s.statements))(t)), t.Output()
	results := json.NewDecoder(must(runner.StdoutPipe())(t))
	check(t, runner.Start())
	for _, verify := range s.checks {
		var found result
		if err := results.Decode(&found); err != nil {
			t.Error(err)
			break
		}
		verify(found)
	}
	check(t, runner.Wait())
}

// The tests quote names and texts by other means than the package does.
func (s *session) name(name string) string {
	quote := map[bool]string{true: "`", false: `"`}[s.dialect == "spark"]
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}

func (s *session) text(text string) string {
	if s.dialect == "spark" {
		return fmt.Sprintf("decode(unhex('%x'), 'UTF-8')", text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// sqlType is text, with a collation that ignores case, unless the table is typed.
func (s *session) sqlType(column string, typed bool) string {
	kind := sqlTypes[column]
	if !typed || kind == "" {
		kind = "TEXT"
	}
	return cmp.Or(map[string]map[string]string{
		"postgres": {"TEXT": "text COLLATE nocase", "DOUBLE": "float8"},
		"sqlite":   {"TEXT": "TEXT COLLATE NOCASE", "DATE": "TEXT", "TIMESTAMPTZ": "TEXT", "TIME": "TEXT"},
		"spark":    {"TEXT": "STRING", "TIMESTAMPTZ": "TIMESTAMP", "TIME": "STRING"},
	}[s.dialect][kind], kind)
}

// create makes a table whose first column numbers its rows. In a typed one, a mark of a missing cell is NULL or NaN.
func (s *session) create(t *testing.T, table string, rows []row, typed bool) {
	columns := slices.Sorted(maps.Keys(rows[0]))
	definitions, lines := []string{"line INTEGER"}, []string{}
	for _, column := range columns {
		definitions = append(definitions, s.name(column)+" "+s.sqlType(column, typed))
	}
	for i, r := range rows {
		cells := []string{strconv.Itoa(i)}
		for _, column := range columns {
			cell, kind := s.text(r[column]), s.sqlType(column, typed)
			switch isText := !typed || sqlTypes[column] == ""; {
			case r[column] == "NaN" && !isText && sqlTypes[column] == "DOUBLE" && s.dialect != "sqlite":
			case r[column] == "", !isText && slices.Contains(marks, r[column]):
				cell = "NULL"
			case kind == "BOOLEAN":
				cell = strconv.FormatBool(slices.Contains([]string{"yes", "true", "1", "y"}, strings.ToLower(r[column])))
			}
			if s.dialect == "spark" {
				cell = "CAST(" + cell + " AS " + kind + ")"
			}
			cells = append(cells, cell)
		}
		lines = append(lines, "("+strings.Join(cells, ", ")+")")
	}
	if s.dialect == "spark" { // stored, or the planner would work the answer out from the literals
		for i, column := range columns {
			columns[i] = s.name(column)
		}
		s.must(t, fmt.Sprintf("CACHE TABLE %s AS SELECT * FROM VALUES %s AS v(line, %s)", table, strings.Join(lines, ", "), strings.Join(columns, ", ")))
		return
	}
	s.must(t, fmt.Sprintf("CREATE TABLE %s (%s)", table, strings.Join(definitions, ", ")))
	s.must(t, fmt.Sprintf("INSERT INTO %s VALUES %s", table, strings.Join(lines, ", ")))
}

func (s *session) export(t *testing.T, model *gevreg.Model, table string, scoring gevreg.Scoring) string {
	return must(model.Export(t.Context(), gevreg.ExportOptions{SQL: s.dialect, Table: table, Scoring: scoring}))(t).SQL
}

// agrees checks that the result has each row once, with one more column, and the wanted number in that.
func agrees(t *testing.T, name string, rows []row, want []float64) func(result) {
	return func(r result) {
		if r.Error != "" || len(r.Rows) != len(want) || len(r.Columns) != len(rows[0])+2 {
			t.Errorf("%s: %d rows of %d, columns %q, error %s", name, len(r.Rows), len(want), r.Columns, r.Error)
			return
		}
		worst, seen := 0.0, map[int]bool{}
		for _, cells := range r.Rows {
			line, got := must(strconv.Atoi(string(cells[0])))(t), math.NaN()
			check(t, json.Unmarshal(cells[1], &got)) // null leaves it alone
			off := math.Abs(got/want[line] - 1)
			if seen[line] || math.IsNaN(got) != math.IsNaN(want[line]) || off > tolerance {
				t.Errorf("%s: p is %v, want %v, for %q", name, got, want[line], rows[line])
				return
			}
			if seen[line] = true; off > worst {
				worst = off
			}
		}
		t.Logf("%s: off by %.0e at most, in %.1f s", name, worst, r.Seconds)
	}
}

func fails(t *testing.T, name, text string) func(result) {
	return func(r result) {
		if !strings.Contains(strings.ToLower(r.Error), strings.ToLower(text)) {
			t.Errorf("%s: want an error with %q, got %q and %d rows", name, text, r.Error, len(r.Rows))
		}
	}
}

func eachEngine(t *testing.T, plan func(t *testing.T, s *session)) {
	for engine := range strings.SplitSeq(*engines, ",") {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			s := newSession(engine)
			plan(t, s)
			s.run(t)
		})
	}
}

func TestEnginesAgreeWithPredict(t *testing.T) {
	all := slices.DeleteFunc(cases(), func(c example) bool { return !regexp.MustCompile(*only).MatchString(c.name) })
	models := make([]*gevreg.Model, len(all))
	for i, c := range all {
		models[i] = c.model(t)
	}
	eachEngine(t, func(t *testing.T, s *session) {
		for i, c := range all {
			model := models[i]
			for j, scoring := range c.scorings() {
				rows, table := c.scored(model), fmt.Sprintf("t%d", i)
				want := must(model.Predict(t.Context(), file(t, rows), gevreg.PredictOptions{Scoring: scoring}))(t).P
				for _, typed := range []bool{true, false} {
					if table += strconv.FormatBool(typed); j == 0 {
						s.create(t, table, rows, typed)
					}
					if typed || j == 0 {
						s.add(s.export(t, model, table, scoring), agrees(t, fmt.Sprintf("%s, %+v, typed %v", c.name, scoring, typed), rows, want))
					}
				}
			}
			for j, stop := range c.stops {
				rows, table, scoring := []row{usual(model).with(stop.cells)}, fmt.Sprintf("stop%d_%d", i, j), gevreg.Scoring{Draws: 2}
				if _, err := model.Predict(t.Context(), file(t, rows), gevreg.PredictOptions{Scoring: scoring}); (err == nil) != stop.onlySQL {
					t.Errorf("%s: Predict gives %v for %q", c.name, err, stop.cells)
				}
				s.create(t, table, rows, false)
				s.add(s.export(t, model, table, scoring), fails(t, c.name, stop.message))
			}
		}
	})
}

func TestEnginesTakeAnyTable(t *testing.T) {
	c := example{formula: "y ~ x + region"}
	model, scoring := c.model(t), gevreg.Scoring{Draws: 3}
	rows := c.scored(model)[:2]
	for _, r := range rows { // names that the query has for its own values
		maps.Copy(r, row{"v0": "a", "v1": "b", "k": "c", "b1": "d", "t": "e", "key of p": "f"})
	}
	want := must(model.Predict(t.Context(), file(t, rows), gevreg.PredictOptions{Scoring: scoring}))(t).P
	eachEngine(t, func(t *testing.T, s *session) {
		tables := map[string]string{"gevreg_draws": "gevreg_draws", "GEVREG_0": "gevreg_0", "t": "t", "d": "d", "select": s.name("select")}
		if s.dialect != "spark" { // whose tables have plain names
			const hostile = "a\"; drop table t; --\n'"
			tables[hostile], tables[`"Q1.2024"`] = s.name(hostile), s.name("Q1.2024")
		}
		for given, table := range tables {
			s.create(t, table, rows, true)
			s.add(s.export(t, model, given, scoring), agrees(t, given, rows, want))
		}
		s.must(t, map[string]string{"sqlite": "ATTACH ':memory:' AS bank"}[s.dialect]+map[bool]string{true: "CREATE SCHEMA bank"}[s.dialect != "sqlite"])
		s.must(t, "CREATE TABLE bank.loans "+map[string]string{"spark": "USING parquet "}[s.dialect]+"AS SELECT * FROM t")
		s.add("SELECT * FROM (\n"+s.export(t, model, "bank.loans", scoring)+") AS inside", agrees(t, "a schema", rows, want))

		view := "CREATE " + map[string]string{"spark": "TEMPORARY "}[s.dialect] + "VIEW "
		s.must(t, view+"scored AS\n"+s.export(t, model, "t", scoring))
		s.add("SELECT * FROM scored", agrees(t, "a view", rows, want))
		s.add(s.export(t, model, "scored", scoring), fails(t, "the table's own p", "ambiguous"))
		again := must(model.Export(t.Context(), gevreg.ExportOptions{SQL: s.dialect, Table: "scored", As: `p "2"`, Scoring: scoring}))(t).SQL
		s.add(again, agrees(t, "another name", []row{rows[0].with(row{"p": ""}), rows[1]}, want))

		s.must(t, view+"lacking AS SELECT line, x FROM t")
		s.add(s.export(t, model, "lacking", scoring), fails(t, "an absent column", "region"))
		s.must(t, view+"twice AS SELECT * FROM t UNION ALL SELECT * FROM t")
		s.add(s.export(t, model, "twice", scoring), func(r result) {
			if len(r.Rows) != 2*len(rows) {
				t.Errorf("repeated rows: got %d, and error %s", len(r.Rows), r.Error)
			}
		})
	})
}

// narrowed keeps the columns that a model reads, and one that it does not.
func narrowed(model *gevreg.Model, r row) row {
	scorer, _ := model.Scorer(gevreg.Scoring{}) // its error is a failed diagnostic
	own := row{"note": "kept"}
	for _, column := range scorer.Columns() {
		own[column] = r[column]
	}
	return own
}

func usual(model *gevreg.Model) row {
	return narrowed(model, made(1, 2)[0].with(row{"gap": "1.5", "kind": "p", "team": "u", "age": "40", "zone": "east", "plan": "1"}))
}

// scored gives the example's awkward rows, after some ordinary ones.
func (c example) scored(model *gevreg.Model) (rows []row) {
	if c.saved == "" {
		for _, r := range made(25, 3) {
			rows = append(rows, narrowed(model, r))
		}
	}
	for _, cells := range append(slices.Clone(c.rows), nil, nil) {
		rows = append(rows, narrowed(model, usual(model).with(cells)))
	}
	return rows
}

func (c example) scorings() []gevreg.Scoring {
	draws := 7
	if c.mixture || strings.HasSuffix(c.saved, "mixture") {
		draws = 0
	}
	switch {
	case c.unseen:
		return []gevreg.Scoring{{Draws: draws, Unseen: "average"}, {Unseen: "baseline", Floor: 0.1}, {Draws: min(draws, 1), Unseen: "empty"}}
	case c.saved != "":
		return []gevreg.Scoring{{Unseen: "baseline"}}
	}
	return []gevreg.Scoring{{Draws: 2 * draws}}
}

// TestSpeed gives the manual's figures. It asserts no time.
func TestSpeed(t *testing.T) {
	if *timed == 0 {
		t.Skip("it needs -rows")
	}
	shaped := gevreg.FitOptions{Family: gevreg.Family{ShapeSD: 0.3}}
	const fixed = "y ~ ns(x, 4) + log(amount) + a + b + n + region + f + owns"
	models := []*gevreg.Model{example{formula: fixed, options: shaped}.model(t), example{formula: fixed + " + (1 | shop)", options: shaped}.model(t)}
	var rows []row
	for _, r := range made(1000, 4) {
		rows = append(rows, narrowed(models[1], r))
	}
	for engine := range strings.SplitSeq(*engines, ",") {
		s := newSession(engine)
		s.create(t, "some_rows", rows, true)
		s.must(t, fmt.Sprintf("%s TABLE many AS SELECT s.x + c.line / 1e4 AS x, s.amount, s.a, s.b, s.n, s.region, s.f, s.owns, s.shop FROM some_rows AS s CROSS JOIN some_rows AS c WHERE c.line < %d",
			cmp.Or(map[string]string{"spark": "CACHE"}[s.dialect], "CREATE"), *timed))
		for i, model := range models {
			for _, draws := range []int{400, 40} {
				s.add("SELECT count(p), sum(p) FROM (\n"+s.export(t, model, "many", gevreg.Scoring{Draws: draws})+") AS scored", func(r result) {
					t.Logf("%s, model %d, %d draws: %.1f s, %.0f rows a CPU second; %s %s", engine, i, draws, r.Seconds, 1000*float64(*timed)/r.Seconds, r.Rows, r.Error)
				})
			}
		}
		s.run(t)
	}
}
