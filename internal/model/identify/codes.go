package identify

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	Collinear  notice.Code = "collinear"  // the slopes, unless the note only counts further sets
	Separation notice.Code = "separation" // the slopes or levels
)
