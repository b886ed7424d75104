package query

// This file lays values out as a chain of SELECTs. SQL has no variables, so a value that is used
// twice must be a column of an earlier step. Each takes the first step in which it can be computed.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mark stands on both sides of a value's number wherever it is used. No literal holds one.
const mark = "\x01"

type value struct {
	sql  string
	step int
	uses []int
}

// steps holds the values. NULL is R's NA, and no value is ever NaN.
type steps struct {
	*dialect
	values []value
	names  map[string]string // by their SQL
	// Values go in the steps from first on. last is the latest that has any.
	first, last int
	joins       map[int]string
	// distinct is the step that drops repeated rows, if the dialect has no fence.
	distinct int
}

func newSteps(d *dialect) *steps {
	return &steps{dialect: d, names: map[string]string{}, joins: map[int]string{}, first: 1}
}

func usesOf(sql string) (values []int) {
	for parts := strings.Split(sql, mark); len(parts) > 1; parts = parts[2:] {
		index, _ := strconv.Atoi(parts[1]) // add wrote it
		values = append(values, index)
	}
	return values
}

func (s *steps) add(v value) string {
	if s.names[v.sql] == "" {
		s.names[v.sql], s.values, s.last = mark+strconv.Itoa(len(s.values))+mark, append(s.values, v), max(s.last, v.step)
	}
	return s.names[v.sql]
}

// read names a value that comes from the table's own columns.
func (s *steps) read(template string, args ...string) string {
	return s.add(value{sql: s.fill(template, args...)})
}

// let names a value that comes from others.
func (s *steps) let(template string, args ...string) string {
	v := value{sql: s.fill(template, args...), step: s.first}
	v.uses = usesOf(v.sql)
	for _, used := range v.uses {
		v.step = max(v.step, s.values[used].step+1)
	}
	return s.add(v)
}

// join starts a step that adds to its FROM.
func (s *steps) join(from string) {
	s.first = s.last + 1
	s.joins[s.first] = from
}

// repeat makes some rows of each, and numbers them from 0.
func (s *steps) repeat(count string) string {
	count = s.whole(count)
	s.distinct = s.last
	s.join(s.fill(s.seriesFrom, count))
	number := s.add(value{s.fill(s.series, count), s.first, usesOf(count)})
	s.first++
	return s.let("CAST($1 AS $2)", number, s.double)
}

// whole gives a number the type that an index needs.
func (s *steps) whole(number string) string { return s.let("CAST($1 AS INTEGER)", number) }

// find gives the place of a value among some literals, from 0, or NULL.
func (s *steps) find(sought string, literals []string) string {
	switch {
	case len(literals) == 0:
		return s.let("CAST(NULL AS $1)", s.double)
	case s.position != "":
		return s.let("CAST(nullif($1, 0) - 1 AS $2)", s.let(s.position, sought, strings.Join(literals, ", ")), s.double)
	}
	var cases strings.Builder
	for i, literal := range literals {
		fmt.Fprintf(&cases, " WHEN %s THEN %d", literal, i)
	}
	return s.let("CAST(CASE $1$2 END AS $3)", sought, cases.String(), s.double)
}

// at is the SQL for one of some numbers, given to so many digits, or to all if that is −1. The index has the type of an integer.
func (s *steps) at(index string, numbers []float64, digits int) string {
	texts, width := make([]string, len(numbers)), 0
	for i, v := range numbers {
		texts[i] = strconv.FormatFloat(v, 'g', digits, 64)
		width = max(width, len(texts[i]))
	}
	for i := 0; s.name == SQLite && i < len(texts); i++ {
		texts[i] += strings.Repeat(" ", width-len(texts[i]))
	}
	return s.fill(s.element, "("+index+")", strings.Join(texts, ","), strconv.Itoa(width+1))
}

// pick names the one of some numbers that a value gives the place of. NULL picks the first.
func (s *steps) pick(place string, numbers []float64) string {
	return s.let("$1", s.at(s.whole(s.fill("coalesce($1, #0)", place)), numbers, -1))
}

// spell writes the values' names.
func spell(sql string) string {
	parts := strings.Split(sql, mark)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "v" + parts[i]
	}
	return strings.Join(parts, "")
}

// write gives the steps that some SQL needs, as the list after a WITH, and the most columns that any has.
// from is that of the first step, and a step's name is the prefix and its number.
func (s *steps) write(result, prefix, from string) (list string, widest int) {
	until := make([]int, len(s.values)) // the last step that uses each
	for _, used := range usesOf(result) {
		until[used] = s.last + 1
	}
	for i, v := range slices.Backward(s.values) {
		for _, used := range v.uses {
			if until[i] > 0 {
				until[used] = max(until[used], v.step)
			}
		}
	}
	var all []string
	for step := range s.last + 1 {
		var kept, columns []string
		for i, v := range s.values {
			switch name := "v" + strconv.Itoa(i); {
			case v.step > step || until[i] <= step:
			case v.step < step:
				kept = append(kept, name)
			case step == 0: // a column's name may hold a mark
				columns = append(columns, v.sql+" AS "+name)
			default:
				columns = append(columns, spell(v.sql)+" AS "+name)
			}
		}
		if widest = max(widest, len(kept)+len(columns)); kept != nil {
			columns = slices.Insert(columns, 0, strings.Join(kept, ", "))
		} else if columns == nil {
			columns = []string{"0 AS unused"}
		}
		verb := "SELECT"
		if s.fence == "" && step == s.distinct {
			verb = "SELECT DISTINCT"
		}
		all = append(all, fmt.Sprintf("%s%d AS (%s\n  %s\n %s%s%s)", prefix, step, verb, strings.Join(columns, ",\n  "), from, spell(s.joins[step]), s.fence))
		from = fmt.Sprintf(" FROM %s%d", prefix, step)
	}
	return strings.Join(all, ",\n"), widest
}
