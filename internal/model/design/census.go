package design

// This file accounts for a table's rows.

import (
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
)

// Census says what became of the rows.
type Census struct {
	Rows       int64          `json:"rows"`
	Used       int64          `json:"rows_used"`
	Incomplete int64          `json:"rows_incomplete"`
	Weightless int64          `json:"rows_weightless"`          // with a weight of 0, or no trials
	Excluded   int64          `json:"rows_excluded,omitempty"`  // by the condition
	Undecided  int64          `json:"rows_undecided,omitempty"` // those of them for which it is unknown
	HeldOut    int64          `json:"rows_held_out,omitempty"`
	Missing    []MissingCells `json:"missing,omitempty"`
	// Events and NonEvents count trials and weights.
	Events    float64 `json:"events"`
	NonEvents float64 `json:"non_events"`
}

// MissingCells counts the missing cells of one column.
type MissingCells struct {
	Column string `json:"column"`
	Cells  int64  `json:"cells"`
}

// Dropped counts the rows that were neither used nor held out.
func (c Census) Dropped() int64 { return c.Rows - c.Used - c.HeldOut }

// WhyDropped lists the reasons for which rows were not used.
func (c Census) WhyDropped() string {
	var reasons, columns []string
	for _, m := range c.Missing {
		columns = append(columns, words.Number(m.Cells)+" in "+m.Column)
	}
	if c.Excluded > c.Undecided {
		reasons = append(reasons, words.Number(c.Excluded-c.Undecided)+" that do not meet the condition")
	}
	if c.Undecided > 0 {
		reasons = append(reasons, words.Number(c.Undecided)+" that lack a cell which the condition needs")
	}
	if c.Incomplete > 0 {
		reasons = append(reasons, "missing cells: "+words.List(columns))
	}
	if c.Weightless > 0 {
		reasons = append(reasons, words.Number(c.Weightless)+" with no weight or no trials")
	}
	return strings.Join(reasons, "; ")
}
