package query

// This file reads a column. Its type in the database is not known, so each cell is taken as the text that an
// export would hold, and that is read by the fit's own type.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// spaces are those that the reader trims.
const spaces = " \t\n\v\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

// plainNumber leaves out the exponents at which PostgreSQL's cast would fail.
const plainNumber = `^[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-2]?[0-9]?[0-9])?|[1-9]([.][0-9]+)?[eE](-3[01][0-9]|-32[0-3]|[+]?30[0-7]))$`

// cell names a column's values. Both are NULL where it is missing, and number also where the text is none.
type cell struct {
	table.Type
	name         string
	raw          string // the text before any mark is taken for missing
	text, number string
}

func (b *builder) readColumn(request table.Request, mayHoldDates bool) *cell {
	name := request.Name
	c, column, template := &cell{Type: b.spec.Types[name], name: name}, "t."+b.quote(name), b.cell
	if mayHoldDates {
		template = cmp.Or(b.moment, b.cell)
	}
	c.raw = b.read(template, column, b.literal(spaces))
	b.keys = append(b.keys, c.raw)
	number := b.fill(b.parse, c.raw, b.literal(plainNumber))
	if b.stored != "" {
		number = b.fill("coalesce($1, $2)", b.read(b.stored, column), number)
	}
	switch number = b.let("$1", number); c.Stored {
	case table.Single:
		number = b.shortened(number)
	case table.Duration:
		number = b.days(name, column)
	}

	absent := b.fit.Data.Options.AbsentIn(name, c.Type)
	if c.Kind == "" && !request.AsText { // whatever its marks, NaN is no number
		absent.Blanks = []string{"nan", "-nan"}
	}
	tests := []string{b.fill("$1 IN ($2)", c.raw, b.list(spellings(absent.Words...)...))}
	if absent.Blanks != nil {
		tests = append(tests, b.fill("lower($1) IN ($2)", c.raw, b.list(absent.Blanks...)))
	}
	if absent.Start != "" {
		tests = append(tests, b.fill("substr($1, 1, $2) = $3", c.raw, strconv.Itoa(len(absent.Start)), b.literal(absent.Start)))
	}
	if run := absent.Run; run != "" {
		tests = append(tests, b.fill("length($1) >= $2 AND replace($1, $3, '') = ''", c.raw, strconv.Itoa(len(run)), b.literal(run[:1])))
	}
	if absent.Numbers != nil {
		tests = append(tests, b.fill("$1 IN ($2)", number, strings.Join(b.numbers(absent.Numbers), ", ")))
	}
	c.text = b.let("CASE WHEN $1 THEN NULL ELSE replace($2, $3, $4) END", strings.Join(tests, " OR "), c.raw, b.literal("\r\n"), b.literal("\n"))
	c.number = b.let("CASE WHEN $1 IS NOT NULL THEN $2 END", c.text, number)
	if c.Flags[0] != "" {
		truth, spelt := b.truth(c), "CASE $1 WHEN #0 THEN $2 WHEN #1 THEN $3 ELSE $4 END"
		if c.Kind != table.Flag { // a number keeps its spelling
			spelt = "CASE WHEN $5 IS NOT NULL THEN $4 ELSE " + spelt + " END"
		}
		c.text = b.let(spelt, truth, b.literal(c.Flags[0]), b.literal(c.Flags[1]), c.text, c.number)
		c.number = b.let("coalesce($1, $2)", truth, c.number)
	}
	if c.holdsDates() {
		b.date(c) // which stops at any other spelling
	}
	if c.Stored == table.Duration {
		b.needs(c, c.number, "an interval")
	}
	return c
}

// days takes only an interval, since a bare number could be in any unit.
func (b *builder) days(name, column string) string {
	if b.seconds == "" {
		b.failure = cmp.Or[error](b.failure, notice.New(NotExportable, "%s was fitted as durations, whose unit a query for %s cannot tell; make it a number of days in both tables, and fit again", words.Quote(name), b.name).In(name))
		return b.constant(0)
	}
	return b.let("floor($1 * #1e6 + #0.5) / #86400e6", b.read(b.seconds, column)) // in whole microseconds, as a file counts them
}

// nearest rounds a number below 2^51 to a whole one, and a half to the even one, by adding 1.5 × 2^52.
func (b *builder) nearest(x string) string {
	return b.fill("(($1 + #6755399441055744) - #6755399441055744)", x)
}

// shortened gives a widened 32-bit float as the shortest decimal that rounds to it, as the reader does. It leaves other numbers alone.
func (b *builder) shortened(number string) string {
	single := func(x string) string { return b.fill("($1 * #536870913 - ($1 * #536870913 - $1))", x) } // Veltkamp's split, at 24 bits
	x := b.let("CASE WHEN abs($1) BETWEEN #1e-37 AND #4e38 THEN CASE WHEN abs($2 - $1) <= $3 * abs($1) THEN $2 END END", number, single(number), b.number(table.WidenedWithin))
	size := b.let("floor(ln(abs($1)) / ln(#10))", x)
	var fitting []string
	for digits := 6; digits <= 9; digits++ {
		decimals := b.fill("($1 - $2)", b.number(float64(digits-1)), size)
		power := b.let("power(#10, abs($1))", decimals)
		decimal := b.let("CASE WHEN $1 >= 0 THEN $2 / $3 ELSE $4 * $3 END", decimals, b.nearest(x+" * "+power), power, b.nearest(x+" / "+power))
		fitting = append(fitting, b.fill("WHEN $1 = $2 THEN $3", single(decimal), x, decimal))
	}
	return b.let("CASE $1 ELSE $2 END", strings.Join(fitting, " "), number)
}

func (c *cell) holdsDates() bool { return c.Kind == table.Date && c.Order != table.Unsettled }

// spellings adds the texts with their accents apart, as not every engine can join them.
func spellings(texts ...string) []string {
	all := slices.Clone(texts)
	for _, text := range texts {
		if apart := norm.NFD.String(text); apart != text {
			all = append(all, apart)
		}
	}
	return all
}

// truth is 0 or 1 for any spelling of a flag, and otherwise NULL.
func (b *builder) truth(c *cell) string {
	flags := table.FlagWords()
	return b.let("CASE WHEN $1 = 0 OR lower($2) IN ($3) THEN #0 WHEN $1 = 1 OR lower($2) IN ($4) THEN #1 END", c.number, c.text, b.list(flags[0]...), b.list(flags[1]...))
}

// stopAt ends the query at a row that would be scored, and meets a condition. The message shows its cell, if it has one.
func (b *builder) stopAt(condition, problem string, c *cell) {
	message := b.literal("gevreg: " + words.OneLine(problem))
	if c != nil {
		message = b.fill("$1 || coalesce($2, '')", b.literal("gevreg: "+words.OneLine(problem+", where "+formula.Quote(c.name)+" is ")), c.raw)
	} else { // PostgreSQL would compute a constant in advance
		message = b.fill("CASE WHEN $1 THEN $2 END", condition, message)
	}
	if stop := b.fill("WHEN $1 THEN $2", condition, b.fill(b.stop, message)); !slices.Contains(b.stops, stop) {
		b.stops = append(b.stops, stop)
	}
}

// needs stops at a cell that is there, and did not give a value.
func (b *builder) needs(c *cell, value, what string) string {
	b.stopAt(b.fill("$1 IS NOT NULL AND $2 IS NULL", c.text, value), "a cell is not "+what, c)
	return value
}

func (b *builder) plain(c *cell) string { return b.needs(c, c.number, "a plain number") }

// refuseFormatted stops where a cell that may be a number, as $1,200 is, would be taken for a label.
func (b *builder) refuseFormatted(c *cell, unless string) {
	b.stopAt(b.fill("$1 IS NULL AND $2 IS NULL AND lower($3) = upper($3) AND $4 <> replace($3, '0', '9')", unless, c.number, c.text, b.shape(c.text)), "a cell is not a plain number", c)
}

// shape has a 0 for each digit of a text.
func (b *builder) shape(text string) string {
	if b.name != SQLite {
		return b.let("translate($1, '123456789', '000000000')", text)
	}
	for digit := 1; digit <= 9; digit++ {
		text = b.fill("replace($1, '$2', '0')", text, strconv.Itoa(digit))
	}
	return b.let("$1", text)
}

// quantity serves an expression, in which a flag is 1 or 0, and a date counts days.
func (b *builder) quantity(c *cell) string {
	if c.Kind == table.Date {
		return b.let("$1 / #86400", b.date(c).seconds)
	}
	return b.needs(c, b.let("coalesce($1, CASE lower($2) WHEN 'false' THEN #0 WHEN 'true' THEN #1 END)", c.number, c.text), "a plain number")
}

// exactBelow is where a float64 starts to lose a whole number's digits, so that its spelling must serve.
const exactBelow = 1e15

// among gives the place of a cell's label in a list, or NULL. byValue says that 1.0 is also 1.
func (b *builder) among(c *cell, labels []string, byValue bool) string {
	place := b.find(c.text, b.literals(labels))
	apart := slices.Clone(labels)
	for i, label := range labels {
		apart[i] = norm.NFD.String(label)
	}
	if !slices.Equal(apart, labels) {
		place = b.let("coalesce($1, $2)", place, b.find(c.text, b.literals(apart)))
	}
	switch {
	case c.holdsDates():
		d := b.date(c)
		return b.let("coalesce($1, $2)", place, b.amongValues(b.let("CASE WHEN $1 = 0 THEN $2 END", d.monthOnly, d.seconds), labels, func(label table.Text) (float64, bool) {
			date, problem := c.Date(label)
			return secondsOf(date), problem == nil && !date.MonthOnly
		}))
	case byValue || c.ByValue:
		b.refuseFormatted(c, place)
		if b.name == SQLite && slices.ContainsFunc(labels, func(label string) bool { _, ok := inFifteenDigits(table.Cell(label)); return ok }) {
			place = b.let("coalesce($1, $2)", place, b.amongValues(b.let("CASE WHEN $1 IS NULL THEN $2 END", b.typed(c), c.number), labels, inFifteenDigits))
		}
		return b.let("coalesce($1, $2)", place, b.amongValues(c.number, labels, func(label table.Text) (float64, bool) {
			return label.Number, label.IsNumber && max(label.Number, -label.Number) < exactBelow
		}))
	case c.Kind == table.Label && slices.ContainsFunc(labels, func(label string) bool { return table.Cell(label).IsNumber }):
		return b.let("coalesce($1, $2)", b.amongValues(b.typed(c), labels, asTyped), place)
	}
	return place
}

// typed is a cell's number if the column has a type of numbers. Those have no spelling of their own, so 9.0 is the label 9.
func (b *builder) typed(c *cell) string {
	return b.let("CASE WHEN $1 = 1 THEN $2 END", b.read("CASE WHEN "+b.isNumber+" THEN 1 END", "t."+b.quote(c.name)), c.number)
}

// inFifteenDigits gives a longer label's value as SQLite keeps it in a column of text, which is where pandas puts categories.
func inFifteenDigits(label table.Text) (float64, bool) {
	kept := table.Cell(strconv.FormatFloat(label.Number, 'e', 14, 64)).Number
	return kept, label.IsNumber && kept != label.Number && max(kept, -kept) < exactBelow
}

// asTyped gives the value of a label that is spelt as the reader spells a typed number.
func asTyped(label table.Text) (float64, bool) {
	return label.Number, label.IsNumber && label.Text == label.ByValue() && max(label.Number, -label.Number) < exactBelow
}

func asNumber(label table.Text) (float64, bool) { return label.Number, label.IsNumber }

// amongValues is among, for the labels that have a value.
func (b *builder) amongValues(sought string, labels []string, valueOf func(table.Text) (float64, bool)) string {
	var values, places []float64
	for i, label := range labels {
		if v, ok := valueOf(table.Cell(label)); ok {
			values, places = append(values, v), append(places, float64(i))
		}
	}
	found := b.find(sought, b.numbers(values))
	if len(values) == 0 || len(values) == len(labels) {
		return found
	}
	return b.let("CASE WHEN $1 IS NOT NULL THEN $2 END", found, b.pick(found, places))
}

// test is 1 or 0 as a cell meets a comparison with constants.
func (b *builder) test(e *formula.Expr, test *formula.CellTest) string {
	c := b.cells[test.Column]
	if e.Name == "%in%" {
		var equal []string
		for _, constant := range test.Comparands {
			equal = append(equal, b.order(c, constant)+" = 0")
		}
		return b.let("CASE WHEN $1 THEN #1 ELSE #0 END", chain(equal, " OR "))
	}
	sides := []string{b.let("$1", b.order(c, test.Comparands[0])), "0"}
	if test.Reversed {
		slices.Reverse(sides)
	}
	return b.compare(e.Name, sides[0], sides[1])
}

// order is the SQL for −1, 0 or 1 as a cell comes before a constant, equals it, or comes after it.
func (b *builder) order(c *cell, constant formula.Comparand) string {
	sign := func(a, b string) string {
		return "CASE WHEN " + a + " < " + b + " THEN -1 WHEN " + a + " = " + b + " THEN 0 WHEN " + a + " > " + b + " THEN 1 END"
	}
	given := constant.Cell
	byBytes := b.fill("CASE WHEN $1 IN ($2) THEN 0 WHEN $1 < $3 THEN -1 WHEN $1 > $3 THEN 1 END", c.text, b.list(spellings(given.Text)...), b.literal(given.Text))
	switch constant.By {
	case formula.ByDate:
		return sign(b.date(c).seconds, b.number(secondsOf(constant.Date)))
	case formula.ByPeriod:
		return sign(b.inPeriod(c, given.Text))
	case formula.ByClock:
		return sign(b.clock(c), b.number(constant.Clock.Seconds()))
	case formula.ByNumber:
		byValue := sign(c.number, b.number(given.Number))
		if table.IsLong(given.Text) { // whole numbers of one sign go by their length, and then by their digits
			digits := b.fill("coalesce(nullif($1, 0), $2)", sign(b.fill("length($1)", c.text), strconv.Itoa(len(given.Text))), byBytes)
			byValue = b.fill("CASE WHEN $1 = $2 AND replace($3, '0', '') IN ('', '-') THEN $4 * $5 ELSE $6 END",
				c.number, b.number(given.Number), b.shape(c.text), strconv.Itoa(cmp.Compare(given.Number, 0)), digits, byValue)
		}
		if c.Kind == table.Number {
			b.plain(c)
		} else {
			b.refuseFormatted(c, c.number)
		}
		return b.fill("coalesce($1, $2)", byValue, byBytes)
	}
	if value, ok := asTyped(given); ok && c.Kind == table.Label {
		return b.fill("CASE WHEN $1 = $2 THEN 0 ELSE $3 END", b.typed(c), b.number(value), byBytes)
	}
	return byBytes
}

// equate takes 1 and 1.0 for the same, unless both columns hold labels.
func (b *builder) equate(e *formula.Expr) string {
	left, right := b.cells[e.Args[0].Name], b.cells[e.Args[1].Name]
	valueOf := func(c *cell) string {
		if c.Kind == table.Number {
			b.plain(c)
		}
		number := b.fill("CASE WHEN abs($1) < $2 THEN $1 END", c.number, b.number(exactBelow))
		if left.Kind == table.Flag || right.Kind == table.Flag {
			return b.let("coalesce($1, $2)", b.truth(c), number)
		}
		return b.let("$1", number)
	}
	same := left.text + " = " + right.text
	switch {
	case left.holdsDates() && right.holdsDates():
		l, r := b.date(left), b.date(right)
		same = b.fill("$1 = $2 AND $3 = $4", l.seconds, r.seconds, l.monthOnly, r.monthOnly)
	case left.holdsDates() || right.holdsDates():
		b.refuse("%s, which compares dates with a column of another type,", e)
	case !left.IsSpelt() || !right.IsSpelt():
		same = b.fill("coalesce($1 = $2, $3)", valueOf(left), valueOf(right), same)
	}
	return b.compare(e.Name, b.let("CASE WHEN $1 THEN #1 WHEN NOT ($1) THEN #0 END", same), "1")
}
