package command

// This file holds the hints about the lines of a text file that are no rows.

import (
	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

var layoutHints = hints{
	table.TwoHeaders: func(n *notice.Notice) string {
		return ", or add --skip " + n.Values[0] + " if the second holds the names. If the first does, repeat them with --columns; if the second is a row, list its words with --na"
	},
	table.MaybeTotal: func(n *notice.Notice) string {
		return ", or add --footer " + n.Values[0] + ". If it is a row, add --footer " + n.Values[1]
	},
	table.RowAsHeader:  always(", or name the columns with --columns y,x1,x2"),
	table.MaybeRow:     always("If the file has no header, name its columns with --columns."),
	table.Ragged:       always(". If it is part of a footer, --footer N passes over the last N lines"),
	table.LongFooter:   always("lower --footer"),
	table.MixedEscapes: always("add --quotes backslash if Spark wrote every part, or else save them all in one way"),
}
