package survey

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	PriorWidened notice.Code = "prior-widened" // the coefficients
)
