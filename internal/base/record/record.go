// Package record reads and writes the lines that pass from mappers to reducers:
//
//	KEY <tab> VERSION <tab> ROUND <tab> JSON
//
// Hadoop and sort order them by KEY, a zero-padded number. docs/streaming.md gives the format.
package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Version marks the records of this release. Later releases must go on reading them.
const Version = "gevreg1"

// Record is a value and the key that orders it.
type Record[V any] struct {
	Key   int
	Value V
}

// Write writes one line.
func Write[V any](w io.Writer, round string, r Record[V]) error {
	value, err := json.Marshal(r.Value)
	if err != nil {
		return fmt.Errorf("encoding a record of %s: %w", round, err)
	}
	_, err = fmt.Fprintf(w, "%09d\t%s\t%s\t%s\n", r.Key, Version, round, value)
	return err
}

// longestLine is far above the Hessian of the largest model allowed.
const longestLine = 1 << 28

// Read yields the records of one round, and stops at the first line that is not one.
func Read[V any](r io.Reader, round string) iter.Seq2[Record[V], error] {
	return func(yield func(Record[V], error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, longestLine)
		for number := 1; lines.Scan(); number++ {
			line := bytes.TrimSpace(lines.Bytes())
			if len(line) == 0 {
				continue
			}
			parsed, err := parse[V](line, round)
			if err != nil {
				err = fmt.Errorf("line %d of the input %w", number, err)
			}
			if !yield(parsed, err) || err != nil {
				return
			}
		}
		if lines.Err() != nil {
			yield(Record[V]{}, fmt.Errorf("reading records: %w", lines.Err()))
		}
	}
}

func parse[V any](line []byte, round string) (r Record[V], err error) {
	fields := bytes.SplitN(line, []byte{'\t'}, 4)
	r.Key, err = strconv.Atoi(string(fields[0]))
	switch {
	case err != nil || len(fields) < 4 || !bytes.HasPrefix(fields[1], []byte("gevreg")):
		return r, notice.New(Foreign, "is not a record from gevmap, or is cut off: %s", words.Quote(string(line)))
	case string(fields[1]) != Version:
		return r, notice.New(OtherRelease, "has record version %s, and this program reads %s", words.Quote(string(fields[1])), Version).With(string(fields[1]))
	case string(fields[2]) != round:
		return r, notice.New(Foreign, "belongs to the round %s, not to %s", words.Quote(string(fields[2])), round)
	case json.Unmarshal(fields[3], &r.Value) != nil:
		return r, notice.New(Damaged, "is cut off or damaged")
	}
	return r, nil
}
