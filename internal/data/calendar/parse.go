package calendar

// This file takes a date's text apart. Trying time.Parse's layouts in turn would cost some microseconds a cell.

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// nameIn returns the place, from 1, of the name that a word of three or more letters starts, or 0.
func nameIn(names []string, word string) int {
	return 1 + slices.IndexFunc(names, func(name string) bool {
		return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(name[:len(word)], word)
	})
}

// scanner is the text that is left to read.
type scanner string

// digits reads up to nine.
func (s *scanner) digits() (value, count int) {
	for ; count < min(len(*s), 9) && (*s)[count]-'0' < 10; count++ {
		value = 10*value + int((*s)[count]-'0')
	}
	*s = (*s)[count:]
	return value, count
}

func (s *scanner) word() string {
	end := 0
	for end < len(*s) && (*s)[end]|0x20-'a' < 26 {
		end++
	}
	word := (*s)[:end]
	*s = (*s)[end:]
	return string(word)
}

// skip returns the marks that it passed over.
func (s *scanner) skip(marks string) string {
	rest := strings.TrimLeft(string(*s), marks)
	skipped := (*s)[:len(*s)-len(rest)]
	*s = scanner(rest)
	return string(skipped)
}

// accept reads one of some words, in any case.
func (s *scanner) accept(words ...string) bool {
	for _, word := range words {
		if len(*s) >= len(word) && strings.EqualFold(string((*s)[:len(word)]), word) {
			*s = (*s)[len(word):]
			return true
		}
	}
	return false
}

// field is a number, or the name of a month, which has no digits.
type field struct{ value, digits int }

func (f field) isName() bool  { return f.digits == 0 }
func (f field) isSmall() bool { return f.digits == 1 || f.digits == 2 }
func (f field) isYear() bool  { return f.digits == 2 || f.digits == 4 }

func (s *scanner) field() (f field, ok bool) {
	if f.value, f.digits = s.digits(); f.digits == 0 {
		f.value = nameIn(months, s.word())
		return f, f.value > 0
	}
	if *s != "" && (*s)[0] > '9' {
		s.accept("st", "nd", "rd", "th")
	}
	return f, true
}

// Parse reads a date that exists in some Order. Eight digits, as in 20240131, are one.
func Parse(text string) (spelling Spelling, ok bool) {
	s := scanner(text)
	if nameIn(weekdays, s.word()) == 0 {
		s = scanner(text)
	} else if s.skip(" ,."); strings.Contains(text, ":") {
		for _, layout := range []string{time.ANSIC, time.UnixDate, time.RubyDate} { // these put the year last
			if t, err := time.Parse(layout, text); err == nil {
				return Parse(t.Format(time.RFC3339Nano))
			}
		}
	}
	var fields [3]field
	var marks [3]string // after each
	n := 0
	for ; n < len(fields) && s != "" && fields[0].digits != 8; n++ {
		if fields[n], ok = s.field(); !ok {
			return spelling, false
		}
		if marks[n] = s.skip(" ,-/."); s != "" && s[0] >= 0x80 && s.accept("年", "月", "日") {
			marks[n] = "/"
		}
	}
	if spelling, ok = arrange(fields[:n], marks); ok && s != "" {
		s.accept("T", ":", "_", "at")
		s.skip(" ")
		spelling.clock, spelling.Shifted, ok = s.clock(":.")
	}
	return spelling, ok && slices.ContainsFunc(Orders[:], func(order Order) bool { _, exists := spelling.In(order); return exists })
}

// arrange tells the year, the month and the day apart, as far as their form does.
func arrange(f []field, marks [3]string) (Spelling, bool) {
	date := func(year, month, day field) Spelling {
		return Spelling{fields: [3]int{year.value, month.value, day.value}, ShortYear: year.digits == 2}
	}
	joined := marks[0] == "-" || marks[0] == "/"
	switch len(f) {
	case 0:
		return Spelling{}, false
	case 1:
		return Spelling{fields: [3]int{f[0].value / 10_000, f[0].value / 100 % 100, f[0].value % 100}}, f[0].digits == 8 && f[0].value >= 1e7
	case 2:
		year, month := f[0], f[1]
		if month.digits == 4 {
			year, month = month, year
		}
		if f[0].isName() && f[1].digits == 2 && marks[0] == "-" { // Excel's Mar-23; it writes a day as 23-Mar
			return Spelling{fields: [3]int{f[1].value, f[0].value, 1}, monthOnly: true, ShortYear: true}, true
		}
		return Spelling{fields: [3]int{year.value, month.value, 1}, monthOnly: true},
			year.digits == 4 && year.value >= 1900 && year.value < 2100 && (month.isName() || month.isSmall() && joined)
	}
	numeric := marks[0] == marks[1] && (joined || marks[0] == "." || marks[0] == ". ") && f[1].isSmall()
	switch {
	case f[0].digits == 4:
		return date(f[0], f[1], f[2]), (numeric || f[1].isName()) && f[2].isSmall()
	case f[0].isName():
		return date(f[2], f[0], f[1]), f[1].isSmall() && f[2].isYear()
	case f[1].isName():
		return date(f[2], f[1], f[0]), f[0].isSmall() && f[2].isYear()
	}
	return Spelling{fields: [3]int{f[0].value, f[1].value, f[2].value}, Open: true, Form: marks[0] + strconv.Itoa(f[2].digits), ShortYear: f[2].digits == 2}, numeric && f[0].isSmall() && f[2].isYear()
}

// ParseClock reads a time of day, such as 8:30 PM, as the time since midnight.
func ParseClock(text string) (time.Duration, bool) {
	s := scanner(text)
	clock, _, ok := s.clock(":")
	return clock, ok
}

// clock reads all that is left: a time of day, with one of some marks after the hour, and any zone.
func (s *scanner) clock(marks string) (sinceMidnight time.Duration, shifted, ok bool) {
	hour, hourDigits := s.digits()
	mark := s.skip(marks)
	minute, minuteDigits := s.digits()
	second, secondDigits := 0, 2
	if len(mark) == 1 && s.accept(mark) {
		second, secondDigits = s.digits()
		if s.accept(".", ",") {
			fraction, digits := s.digits()
			for s.skip("0123456789"); digits < 9; digits++ {
				fraction *= 10
			}
			sinceMidnight = time.Duration(fraction)
		}
	}
	ok = (hourDigits == 1 || hourDigits == 2) && len(mark) == 1 && minuteDigits == 2 && secondDigits == 2 && hour < 24 && minute < 60 && second <= 60
	var offset time.Duration
	if ok && *s != "" {
		s.skip(" \u00a0\u202f")
		if afternoon := s.accept("pm", "p.m."); afternoon || s.accept("am", "a.m.") {
			if ok, hour = hour <= 12, hour%12; afternoon {
				hour += 12
			}
		}
		offset = s.zone()
	}
	return sinceMidnight + time.Duration(3600*hour+60*minute+second)*time.Second - offset, offset != 0, ok && *s == ""
}

// zone returns the offset from UTC. A name such as CST stands for several, so the clock is then taken as it is.
func (s *scanner) zone() (offset time.Duration) {
	name := func() {
		before := *s
		s.skip(" ")
		if word := s.word(); len(word) > 4 || word != strings.ToUpper(word) {
			*s = before
		}
	}
	name()
	s.skip(" ")
	sign := map[string]time.Duration{"+": 1, "-": -1}[s.skip("+-")]
	if sign == 0 {
		return 0
	}
	hours, digits := s.digits()
	minutes := 0
	if digits == 4 {
		hours, minutes = hours/100, hours%100
	} else if s.accept(":") {
		minutes, _ = s.digits()
	}
	name()
	return sign * time.Duration(60*hours+minutes) * time.Minute
}
