package stray

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	Found notice.Code = "stray-values" // the values, of its Column. It is a failure if they decide an estimate
)
