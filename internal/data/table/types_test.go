package table

import (
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/data/calendar"
)

func TestFormattedNumbers(t *testing.T) {
	t.Parallel()
	for decimal, cells := range map[byte]map[string]float64{
		'.': {
			"1,200": 1200, "$1,234,567.50": 1234567.5, "8.90%": 8.9, "8.9 %": 8.9, "(1,200)": -1200, "($5)": -5, "$ (5.25)": -5.25, "-$5": -5, "$-5": -5, "1200-": -1200,
			"−3": -3, "$ -": 0, "12,34,567": 1234567, "1'200.5": 1200.5, "US$7": 7, "USD 7": 7, "£.50": 0.5, "１２": 12, "1 200": 1200, "+5%": 5,
		},
		',':           {"1.765": 1765, "1.234,5 €": 1234.5, "1\u00a0234,5": 1234.5, "8,9%": 8.9, "kr. 1.000": 1000, "1,5e3": 1500},
		unsettledMark: {"1.5": 1.5, "1,5": 1.5, "0.125": 0.125, "1.234.567": 1234567, "1,234.5": 1234.5, "1 234": 1234},
	} {
		for cell, want := range cells {
			if got, ok := parseNumber([]byte(cell), decimal); !ok || got != want {
				t.Errorf("with %q, %q is %v (%v), want %v", decimal, cell, got, ok, want)
			}
		}
	}
	for _, cell := range []string{"1,20", "1,2345", "0,123", "1234,567", "1,234 567", "(5", "-5-", "(-5)", "$", "-", "%", "65+", "10-20", "TOP 10", "5 kg", "A1", "1.2.3", "$5%", "2024-01-31"} {
		if got, ok := parseNumber([]byte(cell), '.'); ok {
			t.Errorf("%q is read as %v", cell, got)
		}
	}
	if got, ok := parseNumber([]byte("1.765"), unsettledMark); ok {
		t.Errorf("with no known mark, 1.765 is read as %v", got)
	}
}

func TestTypeOfAColumn(t *testing.T) {
	t.Parallel()
	for cells, want := range map[string]Type{
		"1|2.5|$3|.|#DIV/0!|tbd":        {Kind: Number, Unit: "$"},
		"0|1|-":                         {Kind: Number, Flags: [2]string{"0", "1"}},
		"75|13|01|-":                    {Kind: Label, Digits: true},
		"None|Some|1":                   {Kind: Label},
		"Yes|no|YES|n|None":             {Kind: Flag, Flags: [2]string{"no", "Yes"}},
		"1|False|TRUE":                  {Kind: Flag, Flags: [2]string{"False", "TRUE"}},
		"Y|N|T":                         {Kind: Label},
		"Y|N|0":                         {Kind: Label},
		"M|F":                           {Kind: Label},
		"8:30|17:45":                    {Kind: Time},
		"2024-01-31|1 Feb 2024|unknown": {Kind: Date},
		"1/2/2024|13/2/2024":            {Kind: Date, Order: calendar.DayFirst},
		"1/2/24|2/28/24":                {Kind: Date, Order: calendar.MonthFirst},
		"1/2/2024|2/1/2024":             {Kind: Date, Order: Unsettled},
		"03.02.24|28.11.23":             {Kind: Date, Order: calendar.DayFirst},
		"23-07-01|23-07-28|24-01-15":    {Kind: Date, Order: Unsettled},
		"99-07-01|23-07-28":             {Kind: Date, Order: calendar.YearFirst},
	} {
		got := TypeOfLevels(strings.Split(cells, "|"))
		if got.Form = ""; got != want {
			t.Errorf("%s: got %+v, want %+v", cells, got, want)
		}
	}
}
