// Package calendar reads dates and times as people and their tools spell them.
package calendar

// This file turns a spelling into a moment, once the order of its fields is known.

import (
	"math"
	"strings"
	"time"
)

// Order says which of three numbers are the day, the month and the year.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// Orders lists them all.
var Orders = [...]Order{DayFirst, MonthFirst, YearFirst}

// Words gives an order as a message names it.
func (o Order) Words() string {
	return map[Order]string{DayFirst: "day/month/year", MonthFirst: "month/day/year", YearFirst: "year/month/day"}[o]
}

// Spelling is a date as it was written.
type Spelling struct {
	fields [3]int // the year, month and day, unless it is Open
	// Open says that the fields are as they were written, and need an Order.
	Open bool
	// Form, in one that is Open, is the mark between its fields and the digits of its last, as in "/4".
	Form string
	// ShortYear says that the year has two digits.
	ShortYear bool
	// Shifted says that it names a zone other than UTC.
	Shifted bool

	monthOnly bool
	clock     time.Duration // since midnight, in UTC
}

// Date is a moment in UTC, or a whole month.
type Date struct {
	time.Time
	MonthOnly bool
	// DoubtfulCentury says that its year was written as 40 to 68, as are both the births of one century and the maturities of the next.
	DoubtfulCentury bool
}

// In reports false if there is no such date in that order. A spelling that is not Open needs none.
func (s Spelling) In(order Order) (d Date, ok bool) {
	year, month, day := s.fields[0], s.fields[1], s.fields[2]
	switch {
	case !s.Open, order == YearFirst && s.ShortYear:
	case order == DayFirst:
		year, day = day, year
	case order == MonthFirst:
		year, month, day = day, year, month
	default:
		return d, false
	}
	if s.ShortYear { // as in POSIX
		if d.DoubtfulCentury = year >= 40 && year < 69; year < 69 {
			year += 100
		}
		year += 1900
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	d.Time, d.MonthOnly = midnight.Add(s.clock), s.monthOnly
	return d, year > 0 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || midnight.Day() == day)
}

// Alone reads a spelling that has no column to go by. It reports false if the day and the month could be swapped.
func (s Spelling) Alone() (Date, bool) {
	dayFirst, canBeDay := s.In(DayFirst)
	monthFirst, canBeMonth := s.In(MonthFirst)
	if canBeDay {
		return dayFirst, !canBeMonth || dayFirst.Equal(monthFirst.Time)
	}
	return monthFirst, canBeMonth
}

const secondsInDay = 86_400

// Days counts from the start of 1970, as R does.
func (d Date) Days() float64 { return (float64(d.Unix()) + float64(d.Nanosecond())/1e9) / secondsInDay }

// AfterDays is the inverse of Days, to the second.
func AfterDays(days float64) Date {
	return Date{Time: time.Unix(int64(math.Round(days*secondsInDay)), 0).UTC()}
}

// String gives a date's one spelling, which sorts by its bytes. Midnight is left out.
func (d Date) String() string {
	switch {
	case d.MonthOnly:
		return d.Format("2006-01")
	case d.Unix()%secondsInDay == 0 && d.Nanosecond() == 0:
		return d.Format(time.DateOnly)
	}
	var room [32]byte
	text := d.AppendFormat(room[:0], time.RFC3339Nano) // the one layout with a fast path
	text[len(time.DateOnly)] = ' '
	return strings.TrimSuffix(string(text), "Z")
}
