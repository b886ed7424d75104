package sampler

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	PoorMixing      notice.Code = "poor-mixing" // the worst parameter, and then the likeliest cause: "length", "threshold", "root", "shape" or "other"
	RivalShapes     notice.Code = "rival-shapes"
	RivalSlopes     notice.Code = "rival-slopes" // the slope
	NearlyCollinear notice.Code = "nearly-collinear"
	ImpossibleStart notice.Code = "impossible-start"
)
