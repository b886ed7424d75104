package exact

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	RoughSketch  notice.Code = "rough-sketch" // a number of sketch rows to try
	RoughShards  notice.Code = "rough-shards"
	UnlikeShards notice.Code = "unlike-shards"
)
