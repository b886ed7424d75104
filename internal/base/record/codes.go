package record

// This file lists the codes of errors in records.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	Damaged      notice.Code = "record-damaged" // a line is cut off
	Foreign      notice.Code = "record-foreign" // a line is no record, or is another round's
	OtherRelease notice.Code = "record-version" // Values: the record's version
)
