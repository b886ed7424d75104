package fitfile

// This file lists the codes of errors in saved files.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	NoFit       notice.Code = "no-fit"             // a folder has no model.json. Values: the folder
	NoSpec      notice.Code = "no-spec"            // a spec's file cannot be read. Values: the file
	OtherFormat notice.Code = "saved-other-format" // a file is another kind of document
	TooNew      notice.Code = "saved-too-new"      // a file is from a later release
	Damaged     notice.Code = "saved-damaged"      // a file is cut off, or disagrees with the others
)
