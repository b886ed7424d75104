package query

// This file reads dates and times in ISO 8601, which is how the engines spell their own. It does so by
// arithmetic, as their parsers differ in what they accept, and depend on the session's time zone.

import (
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/data/calendar"
)

// date names the parts of a moment in UTC. months counts from January of year 0, and monthOnly is 1 or 0.
type date struct{ seconds, days, months, monthOnly string }

func secondsOf(d calendar.Date) float64 { return float64(d.Unix()) + float64(d.Nanosecond())/1e9 }

// clockShapes lists those of a time of day, after a prefix.
func clockShapes(prefix string) []string {
	shapes := []string{prefix + "00:00", prefix + "00:00:00"}
	for digits := 1; digits <= 9; digits++ {
		shapes = append(shapes, prefix+"00:00:00."+strings.Repeat("0", digits))
	}
	return shapes
}

func (b *builder) field(text string, from, length int) string {
	return b.let("CAST(substr($1, $2, $3) AS $4)", text, strconv.Itoa(from), strconv.Itoa(length), b.double)
}

// sinceMidnight gives the seconds of a time of day that starts at some place in a text.
func (b *builder) sinceMidnight(text string, from int) string {
	return b.let("CASE WHEN $1 < 24 AND $2 < 60 AND $3 < 60 THEN 3600 * $1 + 60 * $2 + $3 END", b.field(text, from, 2), b.field(text, from+3, 2), b.field(text, from+6, 12))
}

func (b *builder) clock(c *cell) string {
	text := b.let("CASE WHEN substr($1, 2, 1) = ':' THEN '0' || $1 ELSE $1 END", c.text)
	text = b.let("CASE WHEN $1 IN ($2) THEN $3 || substr('00:00:00', length($3) + 1) END", b.shape(text), b.list(clockShapes("")...), text)
	return b.needs(c, b.sinceMidnight(text, 1), "a time such as 20:30")
}

// firstDay gives the days from 1970 to the start of a month. Its years start in March, so that a leap day comes last.
func (b *builder) firstDay(months string) string {
	year := b.let("CAST(floor(($1 - 2) / 12) AS $2)", months, b.double)
	return b.let("365 * $1 + floor($1 / 4) - floor($1 / 100) + floor($1 / 400) + floor((153 * ($2 - 2 - 12 * $1) + 2) / 5) - 719468", year, months)
}

func (b *builder) date(c *cell) date {
	shape := b.shape(c.text)
	text := b.let("CASE WHEN $1 = '0000-00' THEN $2 || '-01' WHEN $1 IN ('00000000', '00000000.0') THEN substr($2, 1, 4) || '-' || substr($2, 5, 2) || '-' || substr($2, 7, 2) "+
		"ELSE replace(replace(replace($2, '/', '-'), 'T', ' '), 'Z', '+00') END", shape, c.text)
	end := b.let("CAST(CASE WHEN $1 LIKE '%:00%+00:00' OR $1 LIKE '%:00%-00:00' THEN 6 WHEN $1 LIKE '%:00%+00' OR $1 LIKE '%:00%-00' THEN 3 ELSE 0 END AS INTEGER)", b.shape(text))
	body := b.let("substr($1, 1, CAST(length($1) AS INTEGER) - $2)", text, end)
	zone := b.let("substr($1, CAST(length($1) AS INTEGER) - $2 + 1) || substr('+00:00', $2 + 1)", text, end)
	body = b.let("CASE WHEN $1 IN ($2) THEN $3 || substr('0000-00-00 00:00:00', length($3) + 1) END", b.shape(body), b.list(append(clockShapes("0000-00-00 "), "0000-00-00")...), body)
	ahead := b.let("CASE WHEN $1 LIKE '-%' THEN -60 ELSE 60 END * (60 * $2 + $3)", zone, b.field(zone, 2, 2), b.field(zone, 5, 2))

	months := b.let("CASE WHEN $1 > 0 AND $2 BETWEEN 1 AND 12 THEN 12 * $1 + $2 - 1 END", b.field(body, 1, 4), b.field(body, 6, 2))
	first, next := b.firstDay(months), b.firstDay(b.let("$1 + 1", months))
	d := date{monthOnly: b.let("CASE WHEN $1 = '0000-00' THEN 1 WHEN $1 IS NOT NULL THEN 0 END", shape)}
	d.seconds = b.let("CASE WHEN $1 BETWEEN 1 AND $3 - $2 THEN 86400 * ($2 + $1 - 1) - $4 + $5 END", b.field(body, 9, 2), first, next, ahead, b.sinceMidnight(body, 12))
	d.days = b.let("CAST(floor($1 / 86400) AS $2)", b.needs(c, d.seconds, "a date such as 2024-01-31"), b.double)
	d.months = b.let("CASE WHEN $1 < $2 THEN $4 - 1 WHEN $1 >= $3 THEN $4 + 1 ELSE $4 END", d.days, first, next, months)
	return d
}

// datePart computes year(), month() or weekday().
func (b *builder) datePart(function string, c *cell) string {
	d := b.date(c)
	switch function {
	case "year":
		return b.let("CAST(floor($1 / 12) AS $2)", d.months, b.double)
	case "month":
		return b.let("1 + $1 - 12 * floor($1 / 12)", d.months)
	}
	b.stopAt(d.monthOnly+" = 1", "a month has no day of the week", c)
	return b.let("4 + $1 - 7 * floor(($1 + 3) / 7)", d.days) // 1970 began on a Thursday
}

// inPeriod gives the months of a cell and of a constant, or their years if the constant is a year.
func (b *builder) inPeriod(c *cell, given string) (own, constant string) {
	yearText, monthText, isMonth := strings.Cut(given, "-")
	year, _ := strconv.Atoi(yearText) // a period is all digits
	if !isMonth {
		return b.datePart("year", c), b.number(float64(year))
	}
	month, _ := strconv.Atoi(monthText)
	return b.date(c).months, b.number(float64(12*year-1) + min(max(float64(month), 0.5), 12.5)) // 00 and 13 fall between two years
}
