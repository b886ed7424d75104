package formula

import (
	"math"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

func expanded(source string) (string, error) {
	f, err := Parse(source)
	if err != nil {
		return "", err
	}
	terms, err := f.Expand([]string{"a", "b", "net income"})
	if err != nil {
		return "", err
	}
	var labels []string
	for _, term := range terms.Products {
		var parts []string
		for _, v := range term {
			parts = append(parts, terms.Variables[v].String())
		}
		labels = append(labels, strings.Join(parts, ":"))
	}
	for _, offset := range terms.Offsets {
		labels = append(labels, "+"+offset.String())
	}
	return strings.Join(labels, " "), nil
}

func TestTermsFollowR(t *testing.T) {
	for source, want := range map[string]string{
		"y ~ 1":                         "",
		"y~.":                           "a b `net income`",
		"y ~ . - `net income` + log(b)": "a b log(b)",
		"y ~ a:b + b + a + b:a":         "b a a:b",
		"y ~ a*b*c - a:b:c":             "a b c a:b a:c b:c",
		"y ~ (a + b):c":                 "a:c b:c",
		"y ~ (a+b+c)^2":                 "a b c a:b a:c b:c",
		"y ~ a + offset(log(e/365))":    "a +log(e/365)",
		"y ~ factor( a )*I(b^2+1)":      "factor(a) I(b^2 + 1) factor(a):I(b^2 + 1)",
		"y ~ größe + x.1 + `a\\`b`":     "größe x.1 `a\\`b`",
	} {
		if got, err := expanded(source); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for source, want := range map[string]string{
		"y = a":                             "expected ~",
		"y ~ a +":                           "expected a column's name",
		"y ~ net income":                    "y ~ net income\n          ^",
		"y ~ lg(a)":                         "no function lg()",
		"y ~ sqrt(a, 2)":                    "takes fewer arguments",
		"y ~ log(a":                         "expected )",
		"y ~ `a":                            "never closed",
		"y ~ a - 1":                         "has an intercept",
		"y ~ 0 + a":                         "has an intercept",
		"y ~ a^2":                           "I(a^2)",
		"y ~ a:offset(b)":                   "part of a product",
		"y ~ " + strings.Repeat("(", 1000):  "nested only",
		"y ~ a*b*c*d*e*f*g*h*i*j*k*l*m*n*o": "over 10,000 terms",
	} {
		if _, err := expanded(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

// three is one row in which every cell is 3.
type three struct{}

func (three) Numbers(string) []float64 { return []float64{3} }

func (three) Cells(string) (*table.Column, table.Type) {
	return (&table.Column{Numbers: []float64{3}}).AsCodes(), table.Type{Kind: table.Number}
}

func (three) Reject(_ int, _ string, problem *notice.Notice) { panic(problem) }

func (three) RoundsQuotients() bool { return false }

func TestArithmetic(t *testing.T) {
	for source, want := range map[string]float64{
		"-x^2": -9, "2^x^2": 512, "10 - x - 2": 5, "12/x/2": 2, "1 + 2*(x + 1)": 9, "x^-1": 1. / 3,
		"log1p(sqrt(x + 1))": math.Log(3), "pmin(x, 2) + pmax(x, 2)": 5,
		"(x > 2) + (x <= 2)": 1, "x %% 2 + x %/% 2": 2, "!x == 3 | x %in% c(1, 3)": 1, "ifelse(x > 5, 1, -x)": -3, `x == "3"`: 1, "log(9, base = x)": 2,
		"0.5 %/% 0.1": 4, "-x %% 2": 1, `x < "20"`: 1, `"20" < x`: 0, "x**2": 9, "np.power(x - 1, x)": 8, "np.where(x > 2, np.log1p(0), 1)": 0, `Q("a b") + 1L`: 4,
	} {
		e, err := ParseExpr(source)
		if err != nil {
			t.Fatal(err)
		}
		got := e.Evaluate(1, three{})
		if math.Abs(got[0]-want) > 1e-15 {
			t.Errorf("%s is %v, want %v", source, got[0], want)
		}
	}
}

func FuzzTextSurvivesSaving(f *testing.F) {
	f.Add("log(`a b` + 0.1234567890123456)*-c^2")
	f.Add("(a+b):factor(c) - .")
	f.Fuzz(func(t *testing.T, source string) {
		e, err := ParseExpr(source)
		if err != nil || len(source) > 1000 {
			return
		}
		_, _ = (&Formula{Terms: e}).Expand([]string{"a", "b"})
		if again, err := ParseExpr(e.String()); err != nil || again.String() != e.String() {
			t.Errorf("%q was saved as %q, and came back as %q, %v", source, e, again, err)
		}
	})
}
