package inspect

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	UnreadColumn   notice.Code = "unread-column"
	MostlyNumbers  notice.Code = "mostly-numbers" // the first cell that is no number
	DateColumn     notice.Code = "date-column"
	ConstantColumn notice.Code = "constant-column"
)
