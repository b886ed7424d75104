package main

// This file holds uncollected garbage near a fixed size. By default it would grow as
// large as the table, which holds no pointers and so costs a collection little.

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const garbageBytes = 48 << 20

var limitGarbage = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		pace(100)
	}
})

// pace suits the collector's percentage to the live heap, and runs again after each collection.
func pace(before int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := int(max(2, min(100*garbageBytes/max(live[0].Value.Uint64(), 1), 400)))
	if percent != before {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new([64]byte), pace, percent)
}
