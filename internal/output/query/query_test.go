package query

import (
	"math"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/formula"
)

func TestTableNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ dialect, given, want string }{
		{DuckDB, "Bank.Loans", `"Bank"."Loans"`},
		{Postgres, `Bank."Loans"`, `"bank"."Loans"`},
		{Spark, "a.`b.``c`.d", "`a`.`b.``c`.`d`"},
		{SQLite, `t"; DROP TABLE t; --`, `"t""; DROP TABLE t; --"`},
		{SQLite, "t\nu\n", "\"t\nu\n\""},
		{SQLite, `"t"; DROP TABLE t`, ""},
		{SQLite, `"t`, ""}, {SQLite, "t.", ""}, {SQLite, ".t", ""}, {SQLite, `""`, ""}, {SQLite, "", ""}, {SQLite, "a.b.c.d", ""},
	} {
		if got, ok := dialects[c.dialect].tableName(c.given); got != c.want || ok != (c.want != "") {
			t.Errorf("%s: %q gives %q, want %q", c.dialect, c.given, got, c.want)
		}
	}
}

func TestLiterals(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{DuckDB, "o'b\\\n", `('o''b\' || chr(10))`},
		{SQLite, "\r'", "(char(13) || '''')"},
		{Postgres, "o'b\\\n", `E'o''b\U0000005C\U0000000A'`},
		{Spark, "${a}", "CAST(X'247B617D' AS STRING)"},
		{Spark, "'", "CAST(X'27' AS STRING)"},
	} {
		if got := dialects[c[0]].literal(c[1]); got != c[2] {
			t.Errorf("%s: %q gives %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

// A function that is added to the formulas fails here until it is translated.
func TestEveryFunctionIsTranslated(t *testing.T) {
	t.Parallel()
	for _, name := range formula.Functions() {
		args := map[string]string{"pmin": "x, 1", "pmax": "x, 1", "ifelse": "x, 1, 2"}[name]
		if args == "" {
			args = "x"
		}
		e, err := formula.ParseExpr(name + "(" + args + ")")
		if err != nil {
			t.Fatal(err)
		}
		b := &builder{steps: newSteps(dialects[DuckDB]), spec: &design.Spec{}}
		x := b.read("t.x")
		b.cells = map[string]*cell{"x": {raw: x, text: x, number: x}}
		if b.evaluate(e); b.failure != nil {
			t.Error(b.failure)
		}
	}
}

func TestNormalTail(t *testing.T) {
	t.Parallel()
	coefficients := tailCoefficients()
	logTail := func(x float64) (g float64) {
		for _, c := range coefficients {
			g = g*(3-x)/(3+x) + c
		}
		return g - math.Log1p(x/3) - x*x/2
	}
	for x := 0.0; x < 37; x += 0.01 {
		if got, want := logTail(x), math.Log(math.Erfc(x/math.Sqrt2)/2); !(math.Abs(got-want) < 1e-9) {
			t.Fatalf("ln Φ(−%v) is %v, want %v", x, got, want)
		}
	}
	for _, x := range []float64{50, 100, 1000} { // by the asymptotic series, Abramowitz and Stegun 26.2.12
		want := -x*x/2 - math.Log(x*math.Sqrt(2*math.Pi)) + math.Log1p(-1/(x*x)+3/math.Pow(x, 4))
		if got := logTail(x); !(math.Abs(got/want-1) < 1e-10) {
			t.Errorf("ln Φ(−%v) is %v, want %v", x, got, want)
		}
	}
}

func TestStepsCarryOnlyWhatIsNeeded(t *testing.T) {
	t.Parallel()
	s := newSteps(dialects[Postgres])
	x := s.read("t.x")
	s.let("unused($1)", s.read("t.y"))
	result := s.let("$1 + $2", x, s.let("$1 / #2", x))
	list, widest := s.write(result, "s", "")
	const want = "s0 AS (SELECT t.x AS v0 OFFSET 0), s1 AS (SELECT v0, v0 / 2::float8 AS v3 FROM s0 OFFSET 0), s2 AS (SELECT v0 + v3 AS v4 FROM s1 OFFSET 0)"
	if got := strings.Join(strings.Fields(list), " "); got != want || widest != 2 {
		t.Errorf("got %d columns in %s", widest, got)
	}
}
