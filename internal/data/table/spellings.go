package table

// This file lists the spellings that have a meaning of their own, for whatever reads cells in another language.

import (
	"maps"
	"slices"
)

// Absent holds the cells that a column takes for missing: its Words as they are spelt, its Blanks in any case, and its Numbers by value.
type Absent struct {
	Words, Blanks []string
	Numbers       []float64
	// If they are set, so is a cell that begins with Start, and one that is Run or more of its one character. Both are ASCII.
	Start, Run string
}

// AbsentIn gives those of a column that is scored with a saved fit's options.
func (o Options) AbsentIn(column string, t Type) (a Absent) {
	var own Options
	own.MissingLike(o)
	_ = own.matchMissing([]string{column}) // it fails only for marks that were not saved
	m := own.marksFor([]Request{{Name: column}}, []string{column})[0]
	if t.Kind != "" {
		maps.Copy(m.words, neverValues)
		a.Start, a.Run = codeStart, narrowRun
	}
	if t.Kind != "" && t.hasBlanks() {
		a.Blanks = slices.Sorted(maps.Keys(blanks))
	}
	a.Words, a.Numbers = slices.Sorted(maps.Keys(m.words)), m.sentinels
	return a
}

// FlagWords lists the words for false and for true, in lower case.
func FlagWords() (words [2][]string) {
	for _, pairs := range flagPairs[1:] {
		for at, word := range pairs {
			words[at%2] = append(words[at%2], word)
		}
	}
	return words
}
