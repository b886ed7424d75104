package query

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes of this package's errors.
const (
	// NotExportable names what SQL cannot be given.
	NotExportable notice.Code = "not-exportable"
	// TooLarge has as its Values the most draws that would do, if any would.
	TooLarge notice.Code = "query-too-large"
	// NameTaken says that the probability would have the name of a predictor.
	NameTaken notice.Code = "score-name-taken"
)
