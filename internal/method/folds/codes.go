package folds

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	TooFewValues notice.Code = "too-few-for-folds" // the table cannot fill so many folds. Values: the most that it can, if that is 2 or more
	NoOrder      notice.Code = "fold-has-no-order" // a cell of the column that orders the rows is no number and no date
	NoKey        notice.Code = "fold-key-missing"  // a warning: rows lack the cell that chooses their fold
)
