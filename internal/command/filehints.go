package command

// This file holds the hints about workbooks and archives.

import (
	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

var fileHints = hints{
	table.NoZip:        always("unzip it or save it as CSV, or use gevreg fit --method consensus"),
	table.WhichSheet:   func(n *notice.Notice) string { return ", as in --sheet " + words.Shell(n.Values[0]) },
	table.HiddenSheets: always("--sheet chooses another."),
	table.HiddenRows:   always("--where can leave them out."),
}
