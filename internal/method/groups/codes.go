package groups

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	OneLevel      notice.Code = "one-level"
	LevelPerRow   notice.Code = "level-per-row"
	SameGroups    notice.Code = "same-groups"
	TooManyLevels notice.Code = "too-many-group-levels"
	TooManyRows   notice.Code = "too-many-rows-to-hold"
	LevelsMixing  notice.Code = "poor-mixing-of-levels" // the effect
)
