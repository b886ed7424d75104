package command

// This file holds the hints about writing a fit as SQL. The codes are spelt out, so that the mapper need not carry their package.

import (
	"github.com/gevreg/gevreg/internal/base/notice"
)

var exportHints = hints{
	"not-exportable":   always(". gevreg predict can score such a fit"),
	"score-name-taken": always("choose another name with --as"),
	"query-too-large": func(n *notice.Notice) string {
		if n.Values == nil {
			return ". gevreg predict can score such a fit"
		}
		return "use --draws " + n.Values[0] + " or fewer"
	},
}
