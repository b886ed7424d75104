package local

// This file lists the codes of the local engine's errors.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	CannotSpill notice.Code = "cannot-spill" // rows beyond the memory allowed cannot go to disk
)
