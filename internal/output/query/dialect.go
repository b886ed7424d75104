package query

// This file holds all that differs between the engines.

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The dialects.
const (
	DuckDB   = "duckdb"
	Postgres = "postgres"
	Spark    = "spark"
	SQLite   = "sqlite"
)

// Dialects lists them.
var Dialects = []string{DuckDB, Postgres, Spark, SQLite}

// dialect is mostly templates, as fill takes them.
type dialect struct {
	name                    string
	double, text, nameQuote string
	suffix, infinity        string // of a number
	// cell gives column $1, of any type, as text that compares by its bytes, with no space $2 round it. moment does so
	// for a column that may hold dates. stored, if text loses digits, gives the column's own number.
	cell, moment, stored string
	// isNumber says whether column $1 has a type whose whole numbers may be spelt as 9.0.
	isNumber string
	// seconds gives column $1 in those if it is an interval, and otherwise NULL. It is empty if the dialect has no way.
	seconds string
	// parse gives text $1 as a number if it has the form $2, and otherwise NULL.
	parse string
	// position is that of $1 among the list $2, from 1, and 0 or NULL if it is not there.
	position string
	// element is number $1, from 0, of the list $2, whose numbers are $3 characters apart if the dialect pads them.
	element string
	// series makes $1 rows of one, numbered from 0, with the help of any seriesFrom.
	series, seriesFrom string
	// stop ends the query with the message $1. It has the type of a number.
	stop string
	// fence keeps the planner from copying a step's expressions into all their uses. An engine that needs one scores each
	// row in a subquery. The others run such subqueries badly, and so score the distinct rows, and join them to the table.
	fence string
	// strict says that a product which overflows or underflows is an error.
	strict bool
}

var dialects = map[string]*dialect{
	DuckDB: {
		name: DuckDB, double: "DOUBLE", text: "VARCHAR", nameQuote: `"`, infinity: "CAST('Infinity' AS DOUBLE)",
		cell:     `trim(CAST($1 AS VARCHAR) COLLATE "binary", $2)`,
		isNumber: "(typeof($1) IN ('FLOAT', 'DOUBLE') OR typeof($1) LIKE 'DECIMAL%')",
		seconds:  "CASE WHEN typeof($1) = 'INTERVAL' THEN epoch(TRY_CAST(CAST($1 AS VARCHAR) AS INTERVAL)) END",
		parse:    "CASE WHEN regexp_matches($1, $2) THEN CAST($1 AS DOUBLE) END",
		position: "list_position([$2], $1)",
		element:  "(CAST('[$2]' AS DOUBLE[]))[$1 + 1]",
		series:   "unnest(range($1))",
		stop:     "CAST(error($1) AS DOUBLE)",
	},
	Postgres: {
		name: Postgres, double: "float8", text: "text", nameQuote: `"`, suffix: "::float8", infinity: "'Infinity'::float8",
		cell:     `btrim(CAST($1 AS text) COLLATE "C", $2)`,
		moment:   `btrim(jsonb_extract_path_text(jsonb_build_object('x', $1), 'x') COLLATE "C", $2)`, // whatever the DateStyle
		isNumber: "CAST(pg_typeof($1) AS text) IN ('real', 'double precision', 'numeric')",
		seconds:  "CASE WHEN CAST(pg_typeof($1) AS text) = 'interval' THEN CAST(extract(epoch FROM CAST(CAST($1 AS text) AS interval)) AS float8) END",
		parse:    "CASE WHEN $1 ~ $2 THEN CAST($1 AS float8) END",
		position: "array_position(ARRAY[$2], $1)",
		element:  "('{$2}'::float8[])[$1 + 1]",
		series:   "generate_series(0, $1 - 1)",
		stop:     "CAST($1 AS float8)",
		fence:    " OFFSET 0", strict: true,
	},
	Spark: {
		name: Spark, double: "DOUBLE", text: "STRING", nameQuote: "`", suffix: "D", infinity: "CAST('Infinity' AS DOUBLE)",
		cell:     "btrim(CAST($1 AS STRING), $2)",
		moment:   "btrim(CAST($1 AS STRING), $2) || CASE WHEN typeof($1) = 'timestamp' THEN date_format(CAST($1 AS TIMESTAMP), 'xxx') ELSE '' END",
		isNumber: "(typeof($1) IN ('float', 'double') OR typeof($1) LIKE 'decimal%')",
		parse:    "CASE WHEN $1 RLIKE $2 THEN CAST($1 AS DOUBLE) END",
		position: "array_position(array($2), $1)",
		element:  "CAST(split('$2', ',') AS ARRAY<DOUBLE>)[$1]",
		series:   "explode(sequence(0, $1 - 1))",
		stop:     "CAST(raise_error($1) AS DOUBLE)",
	},
	SQLite: {
		name: SQLite, double: "REAL", text: "TEXT", nameQuote: `"`, infinity: "9e999",
		cell:     "trim(CAST($1 AS TEXT), $2)",
		stored:   "CASE WHEN typeof($1) = 'real' AND abs($1) < 9e999 THEN $1 END",
		isNumber: "typeof($1) = 'real'",
		parse:    "CASE WHEN CAST($1 AS NUMERIC) = $1 AND abs(CAST($1 AS REAL)) < 9e999 THEN CAST($1 AS REAL) END", // = converts only text that is wholly a number
		// It has no arrays, but reaches into a blob in constant time. A character takes two bytes in a UTF-16 database.
		element: "CAST(substr(CAST('$2' AS BLOB), 1 + $1 * ($3 * length(CAST(' ' AS BLOB))), $3 * length(CAST(' ' AS BLOB))) AS REAL)",
		series:  "j.key", seriesFrom: " CROSS JOIN json_each('[0' || replace(hex(zeroblob($1 - 1)), '00', ',0') || ']') AS j",
		stop:  "json_extract('{}', $1)", // the error quotes the path
		fence: " LIMIT -1 OFFSET 0",
	},
}

var slot = regexp.MustCompile(`\$\d|#(Inf|-?\d+(\.\d+)?(e-?\d+)?)`)

// fill puts the arguments in place of $1, $2 and so on, and types each number that follows a #. A template holds none of the user's text.
func (d *dialect) fill(template string, args ...string) string {
	return slot.ReplaceAllStringFunc(template, func(found string) string {
		if found[0] == '$' {
			return args[found[1]-'1']
		}
		v, _ := strconv.ParseFloat(found[1:], 64) // it matched
		return d.number(v)
	})
}

// number is always a double, and never an integer or a decimal, whose division differs.
func (d *dialect) number(v float64) string {
	switch {
	case math.IsNaN(v):
		return "CAST(NULL AS " + d.double + ")"
	case v < 0:
		return "(-" + d.number(-v) + ")"
	case math.IsInf(v, 0):
		return d.infinity
	}
	text := strconv.FormatFloat(math.Abs(v), 'g', -1, 64)
	if d.suffix == "" && !strings.Contains(text, "e") {
		return text + "e0"
	}
	return text + d.suffix
}

func (d *dialect) numbers(values []float64) (all []string) {
	for _, v := range values {
		all = append(all, d.number(v))
	}
	return all
}

// literal means the same under any setting of escapes or of substitution, and holds no control character.
func (d *dialect) literal(text string) string {
	hidden := func(r rune) bool { return !unicode.IsPrint(r) }
	quoted := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	switch {
	case d.name == Spark && (strings.ContainsFunc(text, hidden) || strings.ContainsAny(text, `'\`) || strings.Contains(text, "${")):
		return fmt.Sprintf("CAST(X'%X' AS STRING)", text)
	case d.name == Postgres && (strings.ContainsFunc(text, hidden) || strings.Contains(text, `\`)):
		var escaped strings.Builder
		for _, r := range text {
			if hidden(r) || r == '\\' {
				fmt.Fprintf(&escaped, `\U%08X`, r)
			} else {
				escaped.WriteRune(r)
			}
		}
		return "E" + quoted(escaped.String())
	case !strings.ContainsFunc(text, hidden):
		return quoted(text)
	}
	var parts []string
	for runes := []rune(text); len(runes) > 0; {
		plain := slices.IndexFunc(runes, hidden)
		switch {
		case plain < 0:
			parts, runes = append(parts, quoted(string(runes))), nil
		case plain > 0:
			parts, runes = append(parts, quoted(string(runes[:plain]))), runes[plain:]
		case d.name == SQLite:
			parts, runes = append(parts, fmt.Sprintf("char(%d)", runes[0])), runes[1:]
		default:
			parts, runes = append(parts, fmt.Sprintf("chr(%d)", runes[0])), runes[1:]
		}
	}
	return "(" + chain(parts, " || ") + ")"
}

func (d *dialect) literals(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, d.literal(text))
	}
	return all
}

// list serves IN.
func (d *dialect) list(texts ...string) string { return strings.Join(d.literals(texts), ", ") }

// chain joins operands in nested runs, since the engines limit an expression's depth.
func chain(operands []string, operator string) string {
	const longest = 32
	if len(operands) <= longest {
		return strings.Join(operands, operator)
	}
	var runs []string
	for run := range slices.Chunk(operands, longest) {
		runs = append(runs, "("+strings.Join(run, operator)+")")
	}
	return chain(runs, operator)
}

func (d *dialect) quote(name string) string {
	return d.nameQuote + strings.ReplaceAll(name, d.nameQuote, d.nameQuote+d.nameQuote) + d.nameQuote
}

// unquotable says why a name cannot be written, if it cannot.
func (d *dialect) unquotable(name string) string {
	switch {
	case strings.Contains(name, "\x00"):
		return "SQL ends at a zero byte"
	case d.name == Spark && strings.Contains(name, "${"):
		return "Spark replaces ${...} even inside quotes"
	}
	return ""
}

// fold is the same for two names that the engine takes for one.
func (d *dialect) fold(name string) string {
	switch d.name {
	case Postgres:
		const longest = 63
		return strings.ToValidUTF8(name[:min(len(name), longest)], "")
	case Spark:
		return strings.ToLower(name)
	}
	return lowerASCII(name)
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, text)
}

var namePart = regexp.MustCompile("^(?:\"((?:[^\"]|\"\")+)\"|`((?:[^`]|``)+)`|([^.\"`][^.]*))(\\.|$)")

// tableName quotes each part of a name such as sales."Q1.2024". As in SQL, PostgreSQL takes a part with no quotes in lower case.
func (d *dialect) tableName(name string) (quoted string, ok bool) {
	var parts []string
	for more := true; more; {
		found := namePart.FindStringSubmatch(name)
		if found == nil || len(parts) == 3 {
			return "", false
		}
		if d.name == Postgres {
			found[3] = lowerASCII(found[3])
		}
		parts = append(parts, d.quote(strings.ReplaceAll(found[1], `""`, `"`)+strings.ReplaceAll(found[2], "``", "`")+found[3]))
		name, more = name[len(found[0]):], found[4] != ""
	}
	return strings.Join(parts, "."), true
}
