package consensus

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	NoRecords         notice.Code = "no-records"
	RepeatedShard     notice.Code = "repeated-shard"
	MissingRecords    notice.Code = "missing-records"
	DamagedRecords    notice.Code = "damaged-records"
	DifferentSettings notice.Code = "different-settings"
	DifferentHeaders  notice.Code = "different-headers"
	EmptyShards       notice.Code = "empty-shards"
	ShardsLackOutcome notice.Code = "shards-lack-outcome"
	TooFewDraws       notice.Code = "too-few-draws"
	StuckChains       notice.Code = "stuck-chains"
	RunawayChain      notice.Code = "runaway-chain"
	StraysInShards    notice.Code = "strays-in-shards" // as for stray.Found, in a table that no survey saw
	VaguePriors       notice.Code = "vague-priors"
	Corrected         notice.Code = "consensus-corrected"
	DroppedRows       notice.Code = "dropped-rows"
	ThinShards        notice.Code = "thin-shards"
	SortedSplits      notice.Code = "sorted-splits"
	ShardsDisagree    notice.Code = "shards-disagree"
	FewDistinctDraws  notice.Code = "few-distinct-draws"
	ShortChains       notice.Code = "short-chains"
	WarmUpKept        notice.Code = "warm-up-kept"
)
