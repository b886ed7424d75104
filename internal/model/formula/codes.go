package formula

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	BadFormula   notice.Code = "bad-formula"      // the text of a formula or a condition is wrong for any table
	Unsuited     notice.Code = "formula-mismatch" // it is sound, but does not suit this table
	DateAsNumber notice.Code = "date-as-number"
	NoIntercept  notice.Code = "no-intercept"
	TooManyTerms notice.Code = "too-many-terms"
)
