package mixture

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	TooManyComponents   notice.Code = "too-many-components" // the most that the table supports, which may be 0
	ComparisonCut       notice.Code = "comparison-cut"
	UnsuitedFeatures    notice.Code = "unsuited-features" // its Column is the predictor, unless there is none
	CoarseFeature       notice.Code = "coarse-feature"
	Breakdown           notice.Code = "variational-breakdown"
	PaperObjective      notice.Code = "paper-objective"
	NarrowIntervals     notice.Code = "narrow-intervals" // the kind of membership
	FeatureClusters     notice.Code = "feature-clusters"
	SubsampleOnly       notice.Code = "subsample-only"
	SharesNotIdentified notice.Code = "shares-not-identified"
	MoreComponents      notice.Code = "more-components"
	EmptyComponent      notice.Code = "empty-component" // the number of components to try
	WideShare           notice.Code = "wide-share"
	AlikeComponents     notice.Code = "alike-components"
	PriorBound          notice.Code = "prior-bound" // the coefficients
	RivalStarts         notice.Code = "rival-starts"
	LoneStart           notice.Code = "lone-start"
	RidgeSearch         notice.Code = "ridge-search"
	NotConverged        notice.Code = "not-converged" // what limits it: "bound", "passes", or "subsample" for the passes or the subsample
)
