// Package query writes a saved fit as one SQL query, which gives each row of a table the probability that package score does.
package query

// This file checks what is asked for, and puts the query together.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// The limits. PostgreSQL allows a SELECT 1,664 columns, and DuckDB and SQLite bound how deeply SELECTs nest.
const (
	mostNumbers = 1_000_000
	mostColumns = 1600
	mostSteps   = 150
)

// Target says which engine runs the query, on what Table, and As what column it gives the probability.
type Target struct{ Dialect, Table, As string }

// Check fills in the default, and rejects what cannot be written.
func (t *Target) Check(c *option.Check) {
	if t.As = cmp.Or(t.As, "p"); t.Dialect == "" {
		c.Reject("<SQL> must be one of %s", strings.Join(Dialects, ", "))
	}
	if option.OneOf(c, "SQL", &t.Dialect, Dialects...); c.Err() != nil {
		return
	}
	d := dialects[t.Dialect]
	if _, ok := d.tableName(t.Table); !ok {
		c.Reject(`<Table> cannot be %s; give a name such as loans, bank.loans or bank."Q1.2024"`, words.Quote(t.Table))
	}
	for _, named := range [][2]string{{"Table", t.Table}, {"As", t.As}} {
		if why := d.unquotable(named[1]); why != "" {
			c.Reject("<"+named[0]+"> cannot be %s, as %s", words.Quote(named[1]), why)
		}
	}
}

type builder struct {
	*steps
	fit  *score.Fit
	spec *design.Spec
	// coefficients has the draws of each, in θ's order. A mixture's components stand as draws, with shares of their own.
	coefficients   [][]float64
	shapes, shares []float64
	draws          int
	// table holds the columns of the table of draws.
	table [][]float64

	cells map[string]*cell
	// keys are the values that tell rows apart.
	keys []string
	// stops are the branches that end the query, and empties the conditions under which a row is then not scored.
	stops, empties []string
	failure        error // the first
}

func (b *builder) refuse(format string, args ...any) {
	b.failure = cmp.Or[error](b.failure, notice.New(NotExportable, "%s cannot be written in SQL", fmt.Sprintf(format, args...)))
}

// drawn is the SQL for a parameter under the draw at hand.
func (b *builder) drawn(draws []float64) string {
	b.table = append(b.table, draws)
	return "d.b" + strconv.Itoa(len(b.table))
}

// Write returns the query, for a target that has passed its Check. It ends with no semicolon, so that it can stand inside another.
func Write(fit *score.Fit, rules score.Rules, target Target) (string, error) {
	b := &builder{
		steps: newSteps(dialects[target.Dialect]),
		fit:   fit, spec: fit.Model.Spec.ForPredicting(rules.Unseen), cells: map[string]*cell{},
	}
	b.takeDraws()
	if err := cmp.Or(b.failure, b.checkSize(), b.checkNames(target.As)); err != nil {
		return "", err
	}
	prefix := "gevreg_"
	for strings.Contains(strings.ToLower(target.Table), prefix) { // a step must not hide the table
		prefix += "_"
	}
	b.readColumns()
	sum := b.average(prefix + "draws")
	if b.failure != nil {
		return "", b.failure
	}
	return b.assemble(target, prefix, sum, fit.Adjustment(rules.Floor))
}

func (b *builder) takeDraws() {
	layout := b.fit.Model.Parameters()
	if b.fit.HasDraws() {
		b.coefficients, b.shapes = layout.Split(b.fit.Draws)
		b.draws = len(b.coefficients[0])
		return
	}
	b.coefficients, b.draws = make([][]float64, len(layout.Names)), len(b.fit.Mixture.Components)
	for _, c := range b.fit.Mixture.Components {
		if c.FeatureMean != nil {
			b.refuse("a mixture whose membership goes by the features")
		}
		for j, estimate := range c.Coefficients {
			b.coefficients[layout.Indexes[j]] = append(b.coefficients[layout.Indexes[j]], estimate.Mean)
		}
		b.shares = append(b.shares, c.Weight.Mean)
	}
	floats.Scale(float64(b.draws)/floats.Sum(b.shares), b.shares)
}

func (b *builder) checkSize() error {
	each := len(b.fit.Model.Parameters().Names)
	for _, g := range b.fit.Groups {
		each += len(g.Keys) * len(g.Draws)
	}
	if each*b.draws <= mostNumbers {
		return nil
	}
	tooLarge := notice.New(TooLarge, "%s of %s make %s numbers, and a query holds at most %s",
		words.Count(b.draws, "draw"), words.Count(each, "parameter"), words.Number(each*b.draws), words.Number(mostNumbers))
	if each <= mostNumbers {
		return tooLarge.With(strconv.Itoa(mostNumbers / each))
	}
	return tooLarge
}

func (b *builder) checkNames(as string) error {
	seen := map[string]string{}
	for _, column := range b.spec.Columns {
		name := column.Name
		switch why, other := b.unquotable(name), seen[b.fold(name)]; {
		case why != "":
			return notice.New(NotExportable, "the column %s cannot be named, as %s; rename it, and fit again", words.Quote(name), why).In(name)
		case other != "":
			return notice.New(NotExportable, "%s takes the columns %s and %s for one; rename either, and fit again", b.name, words.Quote(other), words.Quote(name)).In(name)
		case b.fold(name) == b.fold(as):
			return notice.New(NameTaken, "the probability cannot be called %s, as the fit reads a column of that name", words.Quote(as)).In(name)
		}
		seen[b.fold(name)] = name
	}
	return nil
}

func (b *builder) readColumns() {
	expressions, dated := slices.Clone(b.spec.Offsets), map[string]bool{}
	for _, v := range b.spec.Variables {
		expressions = append(expressions, v.Source())
	}
	for _, g := range b.spec.Groups {
		expressions = append(expressions, g.By...)
	}
	for _, e := range expressions {
		_ = e.Walk(func(part *formula.Expr) error {
			if isDatePart(part) {
				dated[part.Args[0].Name] = true
			}
			return nil
		})
	}
	for _, column := range b.spec.Columns {
		b.cells[column.Name] = b.readColumn(column, dated[column.Name] || b.spec.Types[column.Name].Kind == table.Date)
	}
}

// key is the SQL for a text that two rows share only if they have the same cells. It is made from the table's own columns.
func (b *builder) key() string {
	parts := []string{"''"}
	for _, raw := range b.keys {
		parts = append(parts, b.fill("replace(coalesce($1, ''), '|', '|a') || '|b'", b.values[usesOf(raw)[0]].sql))
	}
	return chain(parts, " || ")
}

// average gives the SQL that is to be summed over a row's draws.
func (b *builder) average(drawsTable string) string {
	variables := make([]variable, len(b.spec.Variables))
	for i := range variables {
		variables[i] = b.variable(&b.spec.Variables[i])
	}
	offsets := []string{b.number(0)}
	for _, e := range b.spec.Offsets {
		offsets = append(offsets, b.finite(e))
	}
	var weights []string
	var logExposure string
	if c := b.cells[b.spec.Exposure]; c != nil {
		exposure := b.quantity(c)
		b.stopAt(exposure+" < 0", "an exposure cannot be negative", c)
		logExposure = b.let("CASE WHEN $1 > 0 THEN ln($1) ELSE #0 END", exposure)
		weights = append(weights, b.let("CASE WHEN $1 > 0 THEN #1 ELSE #0 END", exposure))
	}
	pooled, blended := b.pooling(variables), b.blend(variables)
	offset := b.admit(chain(offsets, " + "))

	// A row is repeated for each combination of its unseen levels and, if a group's level is new, for each point of the quadrature.
	var z string
	repeats := pooled.isNew != nil || blended.variables != nil
	if repeats {
		points, pointWeights := score.Quadrature()
		perBlend := b.let("CASE WHEN $1 THEN $2 ELSE #1 END", strings.Join(append(pooled.isNew, "1 = 0"), " OR "), b.number(float64(len(points))))
		copyNumber := b.repeat(b.fill("CASE WHEN $1 IS NULL THEN #1 ELSE $2 * $3 END", offset, perBlend, blended.count()))
		combination := b.let("CAST(floor($1 / $2) AS $3)", copyNumber, perBlend, b.double)
		var shares []string
		variables, shares = blended.combination(combination, variables)
		if weights = append(weights, shares...); pooled.isNew != nil {
			point := b.let("$1 - $2 * $3", copyNumber, perBlend, combination)
			z, weights = b.pick(point, points), append(weights, b.let("CASE WHEN $1 > 1 THEN $2 ELSE #1 END", perBlend, b.pick(point, pointWeights)))
		}
	}
	terms := append([]string{offset, b.drawn(b.coefficients[0])}, b.terms(variables)...)
	if weights != nil {
		weights = []string{b.let("$1", chain(weights, " * "))}
	}
	if !repeats {
		b.distinct = b.last
	}

	b.join(" CROSS JOIN " + drawsTable + " AS d")
	t, family := b.let("$1", chain(terms, "\n    + ")), b.fit.Model.Family
	switch {
	case b.shares != nil:
		family.Link, weights = gevmodel.Logit, append(weights, b.let("$1", b.drawn(b.shares)))
	case family.EstimatesXi():
		t = b.logHazard(t, b.let("$1", b.drawn(b.shapes)))
	case family.HasWalls():
		t = b.logHazard(t, b.number(*family.Xi))
	}
	if pooled.isNew != nil {
		t = b.let("$1 + $2 + $3 * sqrt(CASE WHEN $4 > 0 THEN $4 ELSE #0 END)", t, b.let("$1", chain(pooled.known, "\n    + ")), z, b.let("$1", chain(pooled.variance, " + ")))
	}
	return strings.Join(append(weights, b.probability(family.Link, t, logExposure)), " * ")
}

// admit names a row's offset, which is NULL if the row is not scored, and so makes all that follows NULL. Any stop happens here.
func (b *builder) admit(offset string) string {
	lacking := []string{"1 = 0"}
	for _, column := range b.spec.Inputs()[:len(b.spec.Columns)] {
		if !column.Filled {
			lacking = append(lacking, b.cells[column.Name].text+" IS NULL")
		}
	}
	branches := append([]string{b.fill("WHEN $1 THEN NULL", chain(lacking, " OR "))}, b.stops...)
	if b.empties != nil {
		branches = append(branches, b.fill("WHEN $1 THEN NULL", chain(b.empties, " OR ")))
	}
	return b.let("CASE $1\n    ELSE $2 END", strings.Join(branches, "\n    "), offset)
}

func (b *builder) drawsTable(name string) string {
	columns, rows := []string{"k"}, make([]string, b.draws)
	for j := range b.table {
		columns = append(columns, "b"+strconv.Itoa(j+1))
	}
	for k := range rows {
		row := []string{strconv.Itoa(k)}
		for _, draws := range b.table {
			row = append(row, b.number(draws[k]))
		}
		rows[k] = "  (" + strings.Join(row, ", ") + ")"
	}
	once := ""
	if b.fence != "" {
		once = "MATERIALIZED "
	}
	return fmt.Sprintf("%s (%s) AS %s(VALUES\n%s)", name, strings.Join(columns, ", "), once, strings.Join(rows, ",\n"))
}

// In both forms the probability's name stands once with no table before it. That is
// ambiguous, and so an error, if the table has such a column, which would otherwise be taken for it.
const (
	bySubquery = `WITH $1
SELECT t.*, (WITH
$2
SELECT $3 FROM (SELECT $4 AS p FROM $5) AS mean) AS $6
FROM $7 AS t CROSS JOIN (SELECT 1 AS $6) AS unused WHERE $6 = 1
`
	byJoin = `WITH $1,
$2
SELECT t.*, $6 FROM $7 AS t
LEFT JOIN (SELECT k AS $8, $3 AS $6 FROM (SELECT $4 AS p FROM $5) AS mean) AS scored
ON scored.$8 = $9
`
)

func (b *builder) assemble(target Target, prefix, summand string, adjust score.Adjustment) (string, error) {
	name, _ := b.tableName(target.Table)
	mean := b.fill("sum($1) * $2 + $3", summand, b.number(adjust.Times/float64(b.draws)), b.number(adjust.Plus))
	bounded := b.fill("CASE WHEN p < $1 THEN $1 WHEN p > $2 THEN $2 ELSE p END", b.number(adjust.Least), b.number(adjust.Most))
	form, from, last, key := bySubquery, "", prefix+strconv.Itoa(b.last), b.key()
	if b.fence == "" {
		own := b.read("$1", key)
		form, from, mean, last = byJoin, " FROM "+name+" AS t", own+" AS k, "+mean, last+" GROUP BY "+spell(own)
	}
	list, widest := b.write(mean, prefix, from)
	switch widest = max(widest, len(b.table)+1); {
	case widest > mostColumns:
		return "", notice.New(TooLarge, "the query would need %s at once, and the limit is %s; fit fewer terms", words.Count(widest, "column"), words.Number(mostColumns))
	case b.last > mostSteps:
		return "", notice.New(TooLarge, "the query would take %d steps, and the limit is %d; compute the longest term in the table, and fit that column", b.last, mostSteps)
	}
	// In Spark a backslash at the end of a comment continues it, hence the full stop.
	about := fmt.Sprintf("-- Written by gevreg export, for %s. The model is\n-- %s .\n", b.name, strings.ReplaceAll(words.OneLine(b.spec.Formula), "${", "$ {"))
	return about + b.fill(form, b.drawsTable(prefix+"draws"), list, bounded, spell(mean), last, b.quote(target.As), name, b.quote("key of "+target.As), key), nil
}
