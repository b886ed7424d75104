//go:build sql

package query_test

// This file holds the fits and the awkward rows that every engine is tried on.

import (
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

type row map[string]string

func (r row) with(cells row) row {
	own := maps.Clone(r)
	maps.Copy(own, cells)
	return own
}

func file(t testing.TB, rows []row) gevreg.Table {
	columns := slices.Sorted(maps.Keys(rows[0]))
	records := [][]string{append([]string{"line"}, columns...)}
	for i, r := range rows {
		records = append(records, []string{strconv.Itoa(i)})
		for _, column := range columns {
			records[i+1] = append(records[i+1], r[column])
		}
	}
	var text strings.Builder
	check(t, csv.NewWriter(&text).WriteAll(records))
	path := filepath.Join(t.TempDir(), "rows.csv")
	check(t, os.WriteFile(path, []byte(text.String()), 0o600))
	return gevreg.Table{Paths: []string{path}, Quotes: "double", Separator: ",", Decimal: "."}
}

// odd is a column's name, and oddLabels are its cells.
const odd = "it's \"a\" `b`\\ $1;\n-- é"

var oddInFormula = "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(odd) + "`"

var oddLabels = []string{"o'brien", `back\slash\`, "two\nlines", `"q"; --`, "${env:HOME} $1 #1", "café", "North", "north", "50%_", "a\x01b", "日本 😀", "a|b", "/* x"}

var (
	sqlTypes = map[string]string{
		"x": "DOUBLE", "a": "DOUBLE", "b": "DOUBLE", "gap": "DOUBLE", "years": "DOUBLE", "n": "INTEGER", "m": "INTEGER", "age": "INTEGER", "plan": "INTEGER",
		"amount": "DECIMAL(12, 2)", "grade": "DECIMAL(4, 1)", "key": "BIGINT", "shop": "INTEGER", "ymd": "INTEGER", "owns": "BOOLEAN",
		"day": "DATE", "opened": "DATE", "batch": "DATE", "at": "TIMESTAMPTZ", "clock": "TIME",
	}
	marks = []string{"NA", "NaN", "#DIV/0!", "None", "-", " ", "###", "########", "Err:502"}
)

// made has a column of each type. Only gap, kind and team have missing cells.
func made(n int, seed uint64) (rows []row) {
	r := rand.New(rand.NewPCG(seed, 0))
	pick := func(cells ...string) string { return cells[r.IntN(len(cells))] }
	moment := func() time.Time { return time.Unix(r.Int64N(2e9)-2e8, 0).UTC() }
	for range n {
		x, shop := r.NormFloat64(), r.IntN(12)
		cells := row{
			"y": "0", "x": fmt.Sprintf("%.4f", x), "a": fmt.Sprintf("%.2f", 3*r.NormFloat64()), "b": fmt.Sprintf("%.1f", 2*r.NormFloat64()),
			"n": strconv.Itoa(r.IntN(20) - 5), "m": strconv.Itoa(1 + r.IntN(6)), "amount": fmt.Sprintf("%.2f", 100*math.Exp(r.NormFloat64())), "years": fmt.Sprintf("%.2f", 0.1+2*r.Float64()),
			"grade": pick("1", "2", "2.5", "10"), "key": pick("9007199254740992", "9007199254740993", "-9007199254740993", "12"), "shop": strconv.Itoa(shop), "desk": strconv.Itoa(shop),
			"region": pick("east", "east", "north", "south", "west"), "code": pick("007", "07", "7", "10"), "owns": pick("yes", "no"), "said": pick("Y", "N"), "bit": pick("0", "1"),
			"gap": pick("NA", "-999", fmt.Sprintf("%.3f", 1+r.Float64()), fmt.Sprintf("%.3f", 1+5*r.Float64())), "kind": pick("", "p", "q", "r", "none"), "team": pick("", "t:1", "t", "1", "u"),
			"day": moment().Format(time.DateOnly), "opened": moment().Format(time.DateOnly), "batch": pick("2024-01-31", "2024-02-29", "1969-12-31"), "ymd": moment().Format("20060102"),
			"at": moment().Format(time.RFC3339), "clock": moment().Format("15:04"), "period": pick("2023-12", "2024-01", "2024-02"), odd: pick(oddLabels...),
			"f": fmt.Sprint("f", r.IntN(14)), "g": fmt.Sprint("g", r.IntN(14)), "h": fmt.Sprint("h", r.IntN(14)), "side": pick("u", "1:u"),
		}
		if r.Float64() < 1/(1+math.Exp(1.2-x-math.Sin(float64(shop)))) {
			cells["y"] = "1"
		}
		rows = append(rows, cells)
	}
	return rows
}

// stop is a row at which the query fails. So does Predict, unless only SQL cannot read it.
type stop struct {
	cells   row
	message string
	onlySQL bool
}

type example struct {
	name, formula string
	options       gevreg.FitOptions
	mixture       bool
	saved         string // a folder, in place of a formula
	// rows are changes to a usual row. With any unseen level, it is scored under each rule that allows one.
	rows   []row
	unseen bool
	stops  []stop
}

func (c example) model(t testing.TB) *gevreg.Model {
	if c.saved != "" {
		return must(gevreg.Load(t.Context(), "../../../driver/gevreg/testdata/"+c.saved))(t)
	}
	data := file(t, made(600, 1))
	data.MissingIn, c.options.ESS = map[string][]string{"gap": {"-999"}}, 100
	var model *gevreg.Model
	var err error
	if c.mixture {
		model, err = gevreg.Mix(t.Context(), data, c.formula, gevreg.MixOptions{Starts: 2})
	} else {
		model, err = gevreg.Fit(t.Context(), data, c.formula, c.options)
	}
	if n, ok := errors.AsType[*gevreg.Notice](err); !ok || n.Code != gevreg.FailedDiagnostic { // any draws will do
		check(t, err)
	}
	return model
}

func values(column string, cells ...string) (rows []row) {
	for _, cell := range cells {
		rows = append(rows, row{column: cell})
	}
	return rows
}

// offsets shows in p whether each expression is NA or infinite, and otherwise its value.
func offsets(expressions ...string) string {
	formula := "y ~ x"
	for i, e := range expressions {
		formula += strings.ReplaceAll(fmt.Sprintf(" + offset(ifelse((abs(E) < Inf) %%in%% c(1), E/(3 + abs(E)), ifelse((E > 0) %%in%% c(1), 0.7, ifelse((E < 0) %%in%% c(1), -0.6, 0.3)))/%d)", 2+i), "E", "("+e+")")
	}
	return formula
}

func cases() []example {
	var pairs []row
	edges := []string{"0", "1", "-1", "0.5", "-0.5", "0.1", "2.5", "-3.5", "8", "1000", "1e-200", "-800"}
	for _, a := range edges {
		for _, b := range edges {
			pairs = append(pairs, row{"a": a, "b": b})
		}
	}
	logit := gevreg.FitOptions{Family: gevreg.Family{Link: gevmodel.Logit}}
	keep := gevreg.FitOptions{Design: gevreg.Design{KeepMissing: true}}
	gaps := slices.Concat(values("gap", "", "NA", "NaN", "-999", "-999.0", "#DIV/0!", "None", " ", "###", "Err:502", "2"),
		values("kind", "", "NA", "none", "#DIV/0!", " p\t", "########", "Err:511"), values("x", "", "-", "########"), values("region", ""))
	old := slices.Concat(values("age", "", "NA", "18", "95"), values("zone", "", "east", "west", "nowhere"), values("plan", "2", "3"), values("years", "", "2.5"))
	all := []example{
		{name: "no predictor", formula: "y ~ 1"},
		{name: "functions", options: logit, rows: pairs, formula: offsets("log(a)", "log(a, b)", "log1p(a)", "log2(b)", "log10(a)", "sqrt(b)", "exp(a)", "sin(a) + cos(1/b)", "floor(log2(a))", "floor(log10(b))")},
		{name: "rounding", options: logit, rows: slices.Concat(pairs, values("a", "1.5", "-2.5", "0.49999999999999994", "1e30")),
			formula: offsets("round(a)", "floor(1/b)", "ceiling(a)", "as.integer(b)", "sign(a)", "-a", "n/m", "amount/3/100", "pmin(a, 1/b, 2)", "pmax(log(a), log(b))")},
		{name: "operators", options: logit, rows: pairs, formula: offsets("a/b", "a*b", "a^b", "(1/a)^b", "b^(1/a)", "1/a - 1/b", "log(a)^0", "a^2")},
		{name: "remainders", options: logit, rows: pairs, formula: offsets("a %% b", "a %/% b", "n %% m", "n %/% -4", "a %% 0.1")},
		{name: "logic", options: logit, rows: pairs, formula: offsets("a == b", "a != b", "log(a) <= b", "log(a) > 0 & b > 0", "log(a) > 0 | b >= 1", "!(sqrt(a) < 1)", "a %in% c(0.1, 8)", "ifelse(log(a) < 0, b, 1/b)")},
		{name: "shapes", formula: "y ~ ns(x, 4) + poly(amount, 3) + poly(b, 2, raw = TRUE) + scale(a) + cut(n, c(-Inf, 0, 5, Inf)) + cut(m, 3) + cut(years, c(0, 1, 2, 3), right = FALSE, include.lowest = TRUE)",
			rows: slices.Concat(values("x", "-9", "9", "1e-300"), values("b", "1e-200"), values("n", "0", "5", "6"), values("m", "-4", "40"), values("years", "0", "1", "2", "3", "3.5", "-1")), unseen: true,
			stops: []stop{{cells: row{"years": "4"}, message: "never saw, where years is 4"}}},
		{name: "products", formula: "y ~ region * owns + x:region + a:b + ns(years, 2):said + factor(grade) + I(n > 3):region + factor(m %% 3) + lump(f, 3) + code", unseen: true,
			rows: slices.Concat(values("region", "mars", "EAST"), values("grade", "1.0", "2.5", "7"), values("f", "new"), values("code", "0007"), values("owns", "TRUE", "0"), values("said", "yes", "0", "maybe"),
				[]row{{"region": "mars", "grade": "3", "code": "x"}}),
			stops: []stop{{cells: row{"region": "mars"}, message: "region has a level that the fit never saw, where region is mars"}, {cells: row{"x": "12abc"}, message: "not a plain number, where x is 12abc"},
				{cells: row{"x": "Inf"}, message: "where x is Inf"}, {cells: row{"a": "$1,200"}, message: "not a plain number", onlySQL: true}}},
		{name: "lattice", formula: "y ~ f + g + h + region", options: logit, unseen: true, rows: []row{{"f": "?!", "g": "?!", "h": "?!"}, {"g": "?!", "h": "?!"}, {"f": "?!", "g": "?!", "h": "?!", "region": "?!"}}},
		{name: "labels", formula: "y ~ " + oddInFormula + ` + I(` + oddInFormula + ` < "b"):x + I(` + oddInFormula + ` %in% c("café", "back\\slash\\", "o'brien")):a`, unseen: true,
			rows: values(odd, append(slices.Clone(oddLabels), "NORTH", "cafe", "cafe\u0301", "two\r\nlines", "\u00a0north ", "a|ab", "##", "###a", "err:502", "Err:4", "###")...)},
		{name: "comparisons", options: logit, formula: offsets(`region >= "north"`, `"south" != region`, `code < "8"`, `code == "07"`, `key == 9007199254740993`, `key > -9007199254740992`, `owns == "true"`,
			`amount > "100"`, "owns == said", "owns == bit", "code == region", "n == m", "code != m", "as.numeric(code)", "owns + 2*said + 4*bit"),
			rows: slices.Concat(values("region", "North", "Zed", "é"), values("key", "9007199254740992", "9007199254740993", "-9007199254740993"), values("bit", "true", "no"), []row{{"code": "02", "m": "2"}, {"code": "7", "region": "7"}})},
		{name: "dates", formula: `y ~ year(day) + factor(month(at)) + weekday(at) + as.numeric(at) + I(day - opened) + I(day <= "2000-02-29") + I(at > "2000-02") + batch + period + month(ymd) + I(clock < "09:00")`, unseen: true,
			rows: slices.Concat(values("day", "2000-02-29", "2000-03-01", "1900-03-01", "", "########"), values("clock", "9:00", "08:59:59.5"), values("batch", "2024-03-01"), values("period", "2025-01"),
				values("at", "2000-02-01 00:00:00Z", "2000-03-01T00:30:00+01:00", "1999-12-31 23:00:00.25-02", "2000-01-31T23:59:59Z")),
			stops: []stop{{cells: row{"day": "2023-02-29"}, message: "not a date"}, {cells: row{"day": "31/01/2024"}, message: "where day is 31/01/2024", onlySQL: true},
				{cells: row{"period": "Jan-24"}, message: "where period is Jan-24", onlySQL: true}, {cells: row{"at": "2024-01"}, message: "no day of the week"}}},
		{name: "date comparisons", options: logit, formula: offsets(`day >= "2000"`, `period <= "2024-01"`, `period == "2024-01"`, `ymd < "2000-06-01"`, "day == opened", "day > opened", `batch %in% c("2024-02-29", "31 Jan 2024")`),
			rows: []row{{"day": "2000-01-01", "opened": "2000-01-01"}, {"day": "1999-12-31"}, {"period": "2024-01-01"}}},
		{name: "periods", options: logit, formula: offsets(`day == "2000"`, `day <= "2000"`, `"2000" < day`, `day != "2000-02"`, `day <= "2000-02"`, `day > "Feb-00"`, `day %in% c("1999", "2000-03", "2000-02-29")`,
			`day < "2000-13"`, `day > "2000-00"`, `at == "2000-02"`, `period == "2024"`, `period >= "Jan-24"`, `("2025-01-01" - day)/9000`, `(at - "2000-02-01")/9`),
			rows: slices.Concat(values("day", "1999-12-31", "2000-01-01", "2000-01-31", "2000-02-01", "2000-02-29", "2000-03-01", "2000-12-31", "2001-01-01"), values("period", "2023-12", "2024-01", "2024-01-15"),
				values("at", "2000-02-01T00:30:00+01:00", "2000-03-01T00:30:00+01:00", "2000-02-29T23:30:00-01:00"))},
		{name: "numbers as groups", formula: "y ~ (1 | desk)", options: logit, rows: values("desk", "1.0", "0.00", "01", "00", "2", "99")},
		{name: "colons in groups", formula: "y ~ x + (1 | team:side)", options: logit, unseen: true,
			rows: []row{{"team": "t:1", "side": "u"}, {"team": "t", "side": "1:u"}, {"team": `"t:1"`, "side": "u"}}},
		{name: "dropped", formula: "y ~ log(gap) + kind + x + region", rows: gaps, stops: []stop{{cells: row{"gap": "0"}, message: "log(gap) is not a finite number, where gap is 0"}}},
		{name: "filled", formula: `y ~ ns(log(gap), 2) + I(gap > 2) + kind * x + I(kind == "p"):gap + region`, options: keep, rows: gaps},
		{name: "down-sampled", formula: "y ~ x + offset(log(years))", options: gevreg.FitOptions{Design: gevreg.Design{NonEventsKept: 0.01}, Family: gevreg.Family{ShapeSD: 0.3}}, rows: values("x", "-60", "60")},
		{name: "groups", formula: "y ~ x + region + (1 + x | shop) + (1 | team:owns)", unseen: true, options: gevreg.FitOptions{Design: gevreg.Design{Exposure: "years"}, Family: gevreg.Family{ShapeSD: 0.3}},
			rows: slices.Concat(values("shop", "99", ""), values("team", "new", "", "T"), values("x", "-80", "80"), []row{{"shop": "99", "team": "new", "region": "mars"}, {"shop": "99", "x": "-80"}, {"shop": "99", "x": "80"}})},
		{name: "groups with gaps", formula: "y ~ gap + said + (1 + said + gap || team) + (1 | year(batch)) + (1 | " + oddInFormula + ")", unseen: true,
			options: gevreg.FitOptions{Design: keep.Design, Family: gevreg.Family{Link: gevmodel.Probit}},
			rows:    slices.Concat(values("team", "new", "", "NA"), values("batch", "2001-01-01", ""), values(odd, "", "cafe\u0301", "NORTH"), values("said", "maybe"))},
		{name: "mixture", formula: "y ~ region + x + offset(a/9)", mixture: true, unseen: true, rows: slices.Concat(values("region", "mars"), values("x", "-500", "500", ""))},
		{name: "version 2", saved: "version2/fit", rows: old},
		{name: "version 2, exposure", saved: "version2/exposure", rows: old, unseen: true},
		{name: "version 2, indicators", saved: "version2/indicators", rows: old},
		{name: "version 3", saved: "version3/fit", rows: old, unseen: true},
		{name: "version 3, mixture", saved: "version3/mixture", rows: old},
	}
	var tails []row
	for _, x := range []string{"-1e9", "-900", "-40", "-12", "-6", "0", "6", "12", "40", "900", "1e9"} {
		for _, years := range []string{"0", "1e-4", "1", "1e7"} {
			tails = append(tails, row{"x": x, "years": years})
		}
	}
	families := []gevreg.Family{{ShapeSD: 0.3}, {Xi: new(0.4)}, {Xi: new(-0.4)}, {Link: gevmodel.Logit}, {Link: gevmodel.Probit}, {Link: gevmodel.Cloglog}, {Link: gevmodel.Loglog}}
	for i, family := range families {
		for _, exposure := range []string{"", "years"} {
			c := example{name: fmt.Sprint("link ", i, " ", family.Link, " ", exposure), formula: "y ~ x", rows: tails, options: gevreg.FitOptions{Design: gevreg.Design{Exposure: exposure}, Family: family}}
			if i == 0 && exposure != "" {
				c.stops = []stop{{cells: row{"years": "-1"}, message: "an exposure cannot be negative"}}
			}
			all = append(all, c)
		}
	}
	return all
}
