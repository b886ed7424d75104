package calendar

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestSpellingsOfPeopleAndTools(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-01-31": {
			"2024-01-31", "2024/1/31", "2024.01.31", "20240131", "31/01/2024", "1/31/2024", "31.01.2024", "31. 1. 2024", "31-01-24", "31 Jan 2024", "31-JAN-24",
			"31JAN2024", "Jan 31, 2024", "January 31st 2024", "Wednesday, January 31, 2024", "2024-Jan-31", "2024年1月31日",
			"2024-01-31 00:00:00.000", "2024-01-31T00:00:00Z", "1/31/2024 12:00:00 AM", "1/31/2024 0:00", "2024-01-31 01:00:00+01",
		},
		"2024-01-31 20:05:09": {
			"2024-01-31T20:05:09", "2024-01-31 20:05:09 UTC", "2024-02-01T01:35:09+05:30", "2024-01-31 15:05:09 -0500", "1/31/2024 8:05:09\u202fPM", "31JAN2024:20:05:09",
			"31-JAN-24 08.05.09.000000 PM", "Wed, 31 Jan 2024 20:05:09 GMT", "Wed Jan 31 20:05:09 UTC 2024", "2024-01-31 20:05:09 +0000 UTC", "2024-01-31 20:05:09 CET",
		},
		"2024-01-31 08:00:00.25": {"2024-01-31 08:00:00,250", "2024-01-31T08:00:00.2500000000"},
		"2015-12":                {"Dec-15", "Dec-2015", "2015-12", "12/2015", "December 2015"},
		"1999-05-05":             {"5/5/99"},
	} {
		for _, text := range spellings {
			spelling, ok := Parse(text)
			if date, sure := spelling.Alone(); !ok || !sure || date.String() != want {
				t.Errorf("%q is %v (%v, %v), want %s", text, date, ok, sure, want)
			}
		}
	}
	for _, text := range []string{
		"", "May", "2024", "10-20", "2023-02-29", "31/31/2024", "1.2.3", "1/2-2024", "2024-01-31 25:00", "2024-01-31 north", "2024-01-31 13:00 PM", "15-Dec",
		"192.168.1.1", "2015-16", "555-12-3456", "00010203", "Monday",
	} {
		if _, ok := Parse(text); ok {
			t.Errorf("%q is taken for a date", text)
		}
	}
}

func TestOrdersAgreeWithPackageTime(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		moment := time.Unix(rng.Int64N(2e9), 0).UTC()
		for layout, order := range map[string]Order{"2/1/2006 15:04:05": DayFirst, "01-02-06 3:04:05 PM": MonthFirst, "06/01/02 15:04:05": YearFirst} {
			spelling, _ := Parse(moment.Format(layout))
			if date, ok := spelling.In(order); !ok || !date.Equal(moment) || !AfterDays(date.Days()).Equal(moment) {
				t.Fatalf("%s is read as %v", moment.Format(layout), date)
			}
		}
	}
	spelling, _ := Parse("1/2/2024")
	if _, sure := spelling.Alone(); sure {
		t.Error("1/2/2024 is read with no order")
	}
}
