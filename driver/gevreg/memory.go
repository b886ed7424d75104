package main

// This file holds the local engine's budget of memory.

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
)

func memoryFlag() cli.Flag {
	return &cli.StringFlag{Name: "memory", DefaultText: "half of what the machine or its container has", Usage: "spill the table to disk beyond about `SIZE` of memory, such as 4GB"}
}

// readMemory returns 0 if the flag is not set.
func readMemory(flags *command.Flags) int64 {
	if !flags.IsSet("memory") {
		return 0
	}
	if flags.String("engine") == "hadoop" {
		flags.Reject("--memory applies only to --engine local; on Hadoop use --container-mb")
	}
	size, err := humanize.ParseBytes(flags.String("memory"))
	if err != nil || size < 100*humanize.MByte {
		flags.Reject("--memory needs a size of at least 100MB, with its unit, such as 400MB or 4GB")
	}
	return int64(min(size, math.MaxInt64))
}

func defaultMemory() int64 {
	limit := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if size, err := provider(); err == nil {
			limit = min(limit, size)
		}
	}
	return int64(limit / 2)
}
