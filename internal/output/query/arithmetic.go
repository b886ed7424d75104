package query

// This file translates the arithmetic inside a term. Where an engine would fail, or give NULL for an infinity,
// it gives what formula.Evaluate does, since a term such as ifelse(x > 0, log(x), 0) can be finite even so.

import (
	"math"
	"strings"

	"github.com/gevreg/gevreg/internal/model/formula"
)

// evaluate names an expression's value.
func (b *builder) evaluate(e *formula.Expr) string {
	if test := e.CellTest(b.spec.Types); test != nil {
		return b.test(e, test)
	}
	switch {
	case e.Columns() == nil:
		return b.constant(e.Evaluate(1, nil)[0])
	case e.Kind == formula.Column:
		return b.quantity(b.cells[e.Name])
	case e.Kind == formula.Group:
		return b.evaluate(e.Args[0])
	case e.Is("is.na"):
		return b.let("CASE WHEN $1 IS NULL THEN #1 ELSE #0 END", b.cells[e.Args[0].Name].text)
	case isDatePart(e):
		return b.datePart(e.Name, b.cells[e.Args[0].Name])
	case e.EquatesColumns():
		return b.equate(e)
	case e.Name == "%in%":
		members, _ := e.Args[1].Constants() // the fit has been checked
		return b.let("CASE WHEN $1 IN ($2) THEN #1 ELSE #0 END", b.evaluate(e.Args[0]), strings.Join(b.numbers(members), ", "))
	}
	var args []string
	for _, arg := range e.Operands() {
		args = append(args, b.evaluate(arg))
	}
	switch {
	case e.Is("ifelse"):
		return b.let("CASE WHEN $1 = 0 THEN $3 WHEN $1 <> 0 THEN $2 END", args...)
	case len(args) == 1:
		return b.unary(e.Name, args[0])
	}
	for _, arg := range args[1:] {
		args[0] = b.binary(e.Name, args[0], arg)
	}
	return args[0]
}

func isDatePart(e *formula.Expr) bool { return e.Is("year") || e.Is("month") || e.Is("weekday") }

// constant is a column too, or PostgreSQL would compute with it even in a branch that no row takes.
func (b *builder) constant(v float64) string { return b.let("$1", b.number(v)) }

// real is let, for a value that may come out as NaN. SQLite makes that NULL itself.
func (b *builder) real(template string, args ...string) string {
	if b.name == SQLite {
		return b.let(template, args...)
	}
	return b.let("nullif($1, CAST('NaN' AS $2))", b.fill(template, args...), b.double)
}

var unaryTemplates = map[string]string{
	"-": "0 - $1", "!": "CASE WHEN $1 = 0 THEN #1 WHEN $1 <> 0 THEN #0 END", "abs": "abs($1)",
	"sign": "CASE WHEN $1 < 0 THEN #-1 WHEN $1 > 0 THEN #1 ELSE $1 END",
	"sqrt": "CASE WHEN $1 >= 0 THEN sqrt($1) END",
	"sin":  "CASE WHEN abs($1) < #Inf THEN sin($1) END", "cos": "CASE WHEN abs($1) < #Inf THEN cos($1) END",
	"exp":   "CASE WHEN $1 < #-745 THEN #0 WHEN $1 > #709.78 THEN #Inf ELSE exp($1) END",
	"log":   "CASE WHEN $1 > 0 THEN ln($1) WHEN $1 = 0 THEN -#Inf END",
	"log1p": "CASE WHEN abs($1) < #1e-17 THEN $1 WHEN abs($1) < #1e-6 THEN $1 * (1 - $1 / 2) WHEN $1 > -1 THEN ln(1 + $1) WHEN $1 = -1 THEN -#Inf END",
}

func (b *builder) unary(name, x string) string {
	switch name {
	case "+", "I", formula.AsNumeric:
		return x
	case "floor": // Spark's is a 64-bit integer, and a larger double is whole already
		return b.let("CASE WHEN abs($1) < #1e16 THEN CAST(floor($1) AS $2) ELSE $1 END", x, b.double)
	case "ceiling":
		return b.unary("-", b.unary("floor", b.unary("-", x)))
	case "as.integer":
		return b.let("CASE WHEN $1 < 0 THEN $2 ELSE $3 END", x, b.unary("ceiling", x), b.unary("floor", x))
	case "round": // a half goes to the even side
		return b.let("CASE WHEN $1 = $2 OR $1 - $2 < #0.5 THEN $2 WHEN $1 - $2 > #0.5 THEN $2 + 1 ELSE #2 * floor(($2 + 1) / 2) END", x, b.unary("floor", x))
	case "log10":
		return b.let("$1 * $2", b.unary("log", x), b.number(1/math.Ln10))
	case "log2": // exact at a power of 2
		log := b.let("$1 * $2", b.unary("log", x), b.number(1/math.Ln2))
		return b.let("CASE WHEN abs($2) > 1023 THEN $1 WHEN power(#2, $2) = $3 THEN $2 ELSE $1 END", log, b.unary("round", log), x)
	}
	if unaryTemplates[name] == "" {
		b.refuse("%s()", name)
	}
	return b.let(unaryTemplates[name], x)
}

var comparisons = map[string]string{"==": "=", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}

func (b *builder) compare(operator, x, y string) string {
	return b.let("CASE WHEN $1 $3 $2 THEN #1 WHEN NOT ($1 $3 $2) THEN #0 END", x, y, comparisons[operator])
}

var binaryTemplates = map[string]string{
	"&":    "CASE WHEN $1 = 0 OR $2 = 0 THEN #0 WHEN $1 <> 0 AND $2 <> 0 THEN #1 END",
	"|":    "CASE WHEN $1 <> 0 OR $2 <> 0 THEN #1 WHEN $1 = 0 AND $2 = 0 THEN #0 END",
	"pmin": "CASE WHEN $1 <= $2 OR $1 = -#Inf THEN $1 WHEN $2 < $1 OR $2 = -#Inf THEN $2 END",
	"pmax": "CASE WHEN $1 >= $2 OR $1 = #Inf THEN $1 WHEN $2 > $1 OR $2 = #Inf THEN $2 END",
}

func (b *builder) binary(name, x, y string) string {
	switch name {
	case "+", "-":
		return b.real("$1 $3 $2", x, y, name)
	case "*":
		return b.real("$1", b.ranged(x, "*", y))
	case "/":
		return b.real("CASE WHEN $2 = 0 THEN $1 * #Inf ELSE $3 END", x, y, b.ranged(x, "/", y))
	case "log":
		return b.binary("/", b.unary("log", x), b.unary("log", y))
	case "^":
		return b.power(x, y)
	case "%/%":
		return b.quotient(x, y)
	case "%%":
		return b.remainder(x, y, b.quotient(x, y))
	}
	if comparisons[name] != "" {
		return b.compare(name, x, y)
	}
	if binaryTemplates[name] == "" {
		b.refuse("%s", name)
	}
	return b.let(binaryTemplates[name], x, y)
}

// ranged is the SQL for a product or a ratio that may be too small or too large for a double.
func (b *builder) ranged(x, operator, y string) string {
	plain := x + " " + operator + " " + y
	if !b.strict {
		return plain
	}
	size := b.fill("ln(abs($1)) $3 ln(abs($2))", x, y, map[string]string{"*": "+", "/": "-"}[operator])
	return b.fill("CASE WHEN abs($1) IN (#0, #Inf) OR abs($2) IN (#0, #Inf) THEN $3 WHEN $4 < -744 THEN 0 WHEN $4 > 709.78 THEN sign($1) * sign($2) * #Inf ELSE $3 END", x, y, plain, size)
}

func (b *builder) power(x, y string) string {
	size, half := b.binary("*", y, b.unary("log", b.unary("abs", x))), b.binary("/", y, b.constant(2))
	whole := b.unary("floor", y)
	sign := b.let("CASE WHEN $1 >= 0 OR $2 = $3 THEN #1 WHEN $4 = $5 THEN #-1 WHEN $1 = -#Inf THEN #1 END", x, half, b.unary("floor", half), y, whole)
	return b.let("CASE WHEN $2 = 0 OR $1 = 1 THEN #1 WHEN $1 = -1 THEN $4 WHEN $3 < -744 THEN 0 * $4 WHEN $3 > #709.78 THEN $4 * #Inf ELSE $4 * power(abs($1), $2) END", x, y, size, sign)
}

// quotient is the floor of the exact x/y, as in R.
func (b *builder) quotient(x, y string) string {
	q := b.unary("floor", b.binary("/", x, y))
	if b.spec.RoundsQuotients {
		return q
	}
	return b.let("CASE WHEN $1 < 0 AND $2 > 0 OR $1 > 0 AND $2 < 0 THEN $3 - 1 ELSE $3 END", b.remainder(x, y, q), y, q)
}

// remainder is x − q·y. With no fused multiply-add, the product's rounding error comes from the halves of its factors (Dekker, 1971).
func (b *builder) remainder(x, y, q string) string {
	product := b.binary("*", q, y)
	if b.spec.RoundsQuotients {
		return b.binary("-", x, product)
	}
	halves := func(v string) (high, low string) {
		high = b.real("#134217729 * $1 - (#134217729 * $1 - $1)", v)
		return high, b.binary("-", v, high)
	}
	qHigh, qLow := halves(q)
	yHigh, yLow := halves(y)
	lost := b.real("$1 * $3 - $5 + $1 * $4 + $2 * $3 + $2 * $4", qHigh, qLow, yHigh, yLow, product)
	return b.real("$1 - $2 - $3", x, product, lost)
}
