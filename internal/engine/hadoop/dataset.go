package hadoop

// This file cuts a job's input into splits, and numbers their rows.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/task"
)

const (
	// Starting a map's Java takes about as long as a pass over usualSplit bytes of the table, or over usualBlocks bytes of blocks.
	usualSplit, usualBlocks = 512 << 20, 128 << 20
	// openingBytes is what a file counts for besides its size, as opening one takes as long as reading these.
	openingBytes = 256 << 10
)

// dataSet is a job's input: the table's files, or files of blocks.
type dataSet struct {
	splits []task.Split
	// common is nil unless the splits are of the table's files.
	common *table.Common
	// held is what blocks of the table's rows hold, and numeric says which of those lost their spelling. What a round made has neither.
	held    []table.Request
	numeric []bool
	// rows counts each split's, once a whole pass has.
	rows []int64
	// sizes, unless it is nil, has each split's bytes, by which neighbours share a map.
	sizes []int64
}

// maps lists the indexes of each map's splits.
func (d *dataSet) maps() (lines []string) {
	room := int64(0)
	for i := range d.splits {
		if d.sizes == nil || room <= d.sizes[i]/2 {
			lines, room = append(lines, ""), usualBlocks
		}
		if lines[len(lines)-1] += fmt.Sprint(i, " "); d.sizes != nil {
			room -= d.sizes[i]
		}
	}
	return lines
}

func (d *dataSet) numbered() bool { return d.common == nil || d.rows != nil || len(d.splits) == 1 }

func readToTheEnd(tallies []task.Tally) bool {
	return !slices.ContainsFunc(tallies, func(t task.Tally) bool { return t.Rows < 0 })
}

// learn numbers the rows after the first pass, and checks each later pass against it.
func (d *dataSet) learn(tallies []task.Tally) error {
	var rows []int64
	var total int64
	for _, tally := range tallies {
		rows, total = append(rows, tally.Rows), total+tally.Rows
	}
	switch {
	case !readToTheEnd(tallies):
	case d.rows != nil && !slices.Equal(d.rows, rows):
		return notice.New(table.Changed, "the table changed between two jobs; fit it again when nothing is writing to it")
	case d.rows == nil && d.common != nil:
		d.rows, d.splits = rows, task.Settle(d.splits, tallies)
		for i := range d.splits {
			d.splits[i].Share = float64(rows[i]) / float64(max(total, 1))
		}
	}
	return nil
}

// kept is the blocks that a whole pass left in a folder.
func (d *dataSet) kept(folder string, columns []table.Request, tallies []task.Tally) *dataSet {
	kept := partsOf(folder, len(d.splits))
	kept.held, kept.numeric, kept.rows = columns, make([]bool, len(columns)), d.rows
	for i, split := range d.splits {
		kept.splits[i].Share, kept.splits[i].Before = split.Share, split.Before
		for c, numeric := range tallies[i].Numeric {
			kept.numeric[c] = kept.numeric[c] || numeric
		}
	}
	return kept
}

// serves reports whether the blocks give what parsing the table for the requests would.
func (d *dataSet) serves(requests []table.Request) bool {
	return d != nil && !slices.ContainsFunc(requests, func(r table.Request) bool {
		i := slices.IndexFunc(d.held, func(held table.Request) bool { return held.Key() == r.Key() })
		return i < 0 || r.AsText && !d.held[i].AsText && (d.numeric == nil || d.numeric[i])
	})
}

// partsOf makes a split of each file of blocks in a folder.
func partsOf(folder string, parts int) *dataSet {
	data := &dataSet{}
	for part := range parts {
		data.splits = append(data.splits, task.Split{Files: []task.File{{Address: store.Join(folder, task.RowsFile(part))}}, Share: 1 / float64(parts)})
	}
	return data
}

func partFile(folder string, part int) string {
	return store.Join(folder, fmt.Sprintf("part-%05d", part))
}

// splitBytes aims at the wanted number of splits or, for 0, at the fewest of up to usualSplit bytes.
func splitBytes(files []*file, wanted int) int64 {
	var total int64
	for _, f := range files {
		if total += f.size; len(files) > 1 {
			total += openingBytes
		}
	}
	splits := cmp.Or(int64(wanted), total/usualSplit+1)
	return max((total+splits-1)/splits, 1)
}

// gather makes a split of each stretch, and of each run of whole files that comes nearest to the given size.
func gather(files []*file, each int64) (splits []task.Split) {
	var total, room int64
	for _, f := range files {
		total += f.size
	}
	for _, f := range files {
		share := float64(f.size) / float64(max(total, 1))
		if len(f.stretches) > 1 {
			for _, stretch := range f.stretches {
				splits, room = append(splits, task.Split{Files: []task.File{f.File}, Stretch: stretch, Share: share / float64(len(f.stretches))}), 0
			}
			continue
		}
		if room <= (f.size+openingBytes)/2 {
			splits, room = append(splits, task.Split{}), each
		}
		last := &splits[len(splits)-1]
		last.Files, last.Share, room = append(last.Files, f.File), last.Share+share, room-f.size-openingBytes
	}
	return splits
}
