package table

// This file holds what a data frame knows of its columns, and Parquet's types cannot say.

import (
	"encoding/json"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// FrameKey is the entry of a Parquet file's metadata that holds a Frame, as JSON.
const FrameKey = "gevreg.frame"

// Frame describes columns by name. A file that has one, even an empty one, keeps its missing cells as nulls, so NA is a value.
type Frame map[string]FrameColumn

// FrameColumn describes a column of categories, of instants, of durations, or of objects of several types.
type FrameColumn struct {
	// Levels are the categories in their order. Ordered says that it ranks them.
	Levels  []string `json:"levels"`
	Ordered bool     `json:"ordered"`
	// Zone is the time zone in which the frame shows its instants, unless that is UTC.
	Zone string `json:"zone"`
	// Mixed says that the text only spells the cells, so most of them decide the type, as in CSV.
	Mixed bool `json:"mixed"`
	// Stored is Number, Single or Duration for categories of such values, and Duration for a column of days that were durations.
	Stored Kind `json:"stored"`
}

// readFrame gives nil for no text.
func readFrame(text string) (Frame, error) {
	if text == "" {
		return nil, nil //nolint:nilnil // most files have none
	}
	var written Frame
	if err := json.Unmarshal([]byte(text), &written); err != nil {
		return nil, notice.New(Damaged, "its metadata %s cannot be read: %w", FrameKey, err)
	}
	frame := Frame{}
	for name, column := range written {
		for i, level := range column.Levels {
			column.Levels[i] = canonical(level)
		}
		frame[canonical(name)] = column
	}
	return frame, nil
}

// Marks gives those of a missing cell that apply. In a frame they are only those that the user named, after that of an empty cell.
func (f Frame) Marks(marks []string) []string {
	if f == nil {
		return marks
	}
	if usual := len(DefaultMissing); len(marks) >= usual && slices.Equal(marks[:usual], DefaultMissing) {
		marks = marks[usual:]
	}
	return append([]string{""}, marks...)
}
