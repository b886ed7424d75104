package hadoop

// This file works out how Hadoop will split a job's input, and numbers the rows of the splits.

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/task"
)

// usualSplit is HDFS's usual block. Each map costs a JVM, so a smaller table gets only one.
const usualSplit = 128 << 20

// dataSet is a job's input: the table, or what a round made.
type dataSet struct {
	files     []string // as Hadoop addresses them
	splitSize int64
	layouts   []table.Layout // nil for what a round made
	splits    []task.Split
	tallies   []task.Tally // of the first whole pass
}

func (d *dataSet) numbered() bool { return d.layouts == nil || d.tallies != nil || len(d.splits) == 1 }

// learn numbers the rows after the first pass, and checks each later pass against it.
func (d *dataSet) learn(tallies []task.Tally) error {
	switch {
	case d.layouts == nil || slices.ContainsFunc(tallies, func(t task.Tally) bool { return t.Rows < 0 }):
	case d.tallies == nil:
		d.tallies, d.splits = tallies, task.Settle(d.splits, tallies)
	case !slices.EqualFunc(d.tallies, tallies, func(a, b task.Tally) bool { return a.Rows == b.Rows && a.Lines == b.Lines }):
		return notice.New(table.Changed, "the table changed between two jobs; fit it again when nothing is writing to it")
	}
	return nil
}

func partFile(folder string, part int) string {
	return store.Join(folder, fmt.Sprintf("part-%05d", part))
}

// partsOf makes one split of each reducer's output, however long.
func partsOf(folder string, parts int) *dataSet {
	data := &dataSet{files: []string{folder}, splitSize: 1 << 60}
	for part := range parts {
		_, path := store.Cut(partFile(folder, part))
		data.splits = append(data.splits, task.Split{Path: path})
	}
	return data
}

// cut repeats mapred.FileInputFormat.getSplits, for a split size that the job then forces.
// Each mapper checks that it was given one of these splits.
func cut(files []*file, wanted int) *dataSet {
	data := &dataSet{splitSize: usualSplit}
	if wanted > 0 {
		var total int64
		for _, f := range files {
			total += f.size
		}
		data.splitSize = (total + int64(wanted) - 1) / int64(wanted)
	}
	for _, f := range files {
		// The lines above a header must all fall in the first split. Hadoop can split bzip2,
		// but it has lost and repeated lines in doing so (HADOOP-18321, HADOOP-18400).
		data.splitSize = max(data.splitSize, int64(f.layout.Start+len("\ufeff")))
		if f.packing == table.Bzip2 {
			data.splitSize = max(data.splitSize, f.size)
		}
	}
	for i, f := range files {
		data.files, data.layouts = append(data.files, f.address), append(data.layouts, f.layout)
		_, path := store.Cut(f.address)
		for start := int64(0); start < f.size; {
			const slop = 1.1
			split := task.Split{Path: path, Start: start, Length: f.size - start, Layout: i}
			if f.packing == table.Plain && float64(split.Length)/float64(data.splitSize) > slop {
				split.Length = data.splitSize
			}
			start += split.Length
			if split.First, split.Last = split.Start == 0, start == f.size; !split.First {
				split.Unsettled = len(data.splits) + 1
			}
			data.splits = append(data.splits, split)
		}
	}
	table.ShareEscapes(data.layouts)
	return data
}

// mapsHint is the mapreduce.job.maps that keeps Hadoop's own choice of size at or below splitSize.
func (d *dataSet) mapsHint() int64 {
	var total int64
	for _, split := range d.splits {
		total += split.Length
	}
	return total/d.splitSize + 1
}
