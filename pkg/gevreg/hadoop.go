package gevreg

// This file holds the options of the Hadoop engine.

import (
	"cmp"
	"io"
	"time"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/engine/hadoop"
)

// Hadoop says how to submit jobs. It needs Hadoop's client, as the command does.
type Hadoop struct {
	// Binaries is the folder of gevmap and gevreduce, which must be of this release. The default is beside the running program.
	Binaries       string
	StreamingJar   string
	Queue, JobName string
	// Splits is about how many maps read the table. The default is one for each 128 MiB.
	Splits int
	// ContainerMB is the memory of each task, by default 2048.
	ContainerMB int
	// Properties are Hadoop's, as NAME=VALUE.
	Properties []string
	// Wait limits how long the NameNode or the ResourceManager may be silent. The default is 35 seconds.
	Wait time.Duration
	// Scratch is where the jobs' temporary folder is made.
	Scratch string
	// Log is told of each job, a line at a time.
	Log func(line string)
	// DryRun, unless it is nil, gets the first job's command. The call then ends with an error that wraps ErrDryRun.
	DryRun io.Writer
}

// ErrDryRun ends a call that was only to print a command.
var ErrDryRun = hadoop.ErrDryRun

func (h Hadoop) options(c *option.Check) hadoop.Options {
	option.Within(c, "Splits", &h.Splits, 0, 1, 100_000)
	option.Within(c, "ContainerMB", &h.ContainerMB, hadoop.DefaultContainerMB, 512, 1<<20)
	if h.Wait < 0 {
		c.Reject("<Wait> must be a time above zero, such as 10m")
	}
	for _, property := range h.Properties {
		hadoop.CheckProperty(c, property)
	}
	if h.Log == nil {
		h.Log = func(string) {}
	}
	return hadoop.Options{
		Queue: h.Queue, JobName: words.OneLine(h.JobName), ContainerMB: h.ContainerMB, Properties: h.Properties, Splits: h.Splits, Binaries: h.Binaries,
		Jar: h.StreamingJar, Scratch: h.Scratch, Wait: cmp.Or(h.Wait, hadoop.DefaultWait), DryRun: h.DryRun, Store: storage, Say: h.Log,
	}
}
