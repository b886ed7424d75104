package task

// This file holds the lines that the engine's mappers send to its reducers:
//
//	ROUTE <tab> KIND ORDER <tab> PAYLOAD
//
// Hadoop partitions on ROUTE and sorts on the first two fields. No two lines share
// them, so a reducer's input is the same whatever the scheduling.

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// ShuffleProperties make Hadoop partition and sort as this file needs.
var ShuffleProperties = []string{"stream.num.map.output.key.fields=2", "mapreduce.partition.keypartitioner.options=-k1,1"}

// Partitioner is the class that routes lines by their first field.
const Partitioner = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"

// The kinds of line, in the order in which they reach a reducer. All but blocks go to the first.
const (
	tallyLine   = 'a'
	failureLine = 'b'
	recordLine  = 'c'
	blockLine   = 'd'
	noLine      = 0
)

// Partition is the reducer to which Partitioner sends a route.
func Partition(route string, reducers int) int {
	var hash int32
	for _, c := range []byte(route) {
		hash = 31*hash + int32(c)
	}
	return int(hash&math.MaxInt32) % reducers
}

// routes finds a route for each reducer, so that part p of a data set is file p of the output.
func routes(reducers int) []string {
	found := make([]string, reducers)
	for n, left := int64(0), reducers; left > 0; n++ {
		route := strconv.FormatInt(n, 36)
		if p := Partition(route, reducers); found[p] == "" {
			found[p], left = route, left-1
		}
	}
	return found
}

// sender is safe for concurrent use, and keeps the first failure.
type sender struct {
	mutex   sync.Mutex
	out     *bufio.Writer
	routes  []string
	failure error
}

func (s *sender) send(part int, kind byte, order string, payload []byte, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.failure = cmp.Or(s.failure, err); s.failure == nil {
		_, s.failure = fmt.Fprintf(s.out, "%s\t%c%s\t%s\n", s.routes[part], kind, order, payload)
	}
}

func sendJSON[T any](s *sender, part int, kind byte, order int64, value T) {
	payload, err := json.Marshal(value)
	s.send(part, kind, sortable(order), payload, err)
}

// sortable writes a number so that the order of bytes is the order of numbers.
func sortable(n int64) string { return fmt.Sprintf("%016x", uint64(n)^1<<63) }

// recordSender is the writer of a round's records. It orders them by key, then by split, then as emitted.
type recordSender struct {
	*sender
	split, sent int
	partial     []byte
}

func (r *recordSender) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		r.partial = append(r.partial, piece...)
		if line, whole := bytes.CutSuffix(r.partial, []byte{'\n'}); whole {
			digits, _, _ := bytes.Cut(line, []byte{'\t'})
			key, err := strconv.ParseInt(string(digits), 10, 64)
			r.send(0, recordLine, fmt.Sprintf("%s%08x%08x", sortable(key), r.split, r.sent), line, err)
			r.partial, r.sent = r.partial[:0], r.sent+1
		}
	}
	return len(p), nil
}

// receiver holds a reducer's next line. At the end, or after a failure, its kind is noLine.
type receiver struct {
	in      *bufio.Reader
	route   string
	kind    byte
	payload []byte // with its line feed
	failure error
}

func (r *receiver) next() {
	line, err := r.in.ReadBytes('\n')
	fields, previous := bytes.SplitN(line, []byte{'\t'}, 3), r.kind
	r.kind, r.payload = noLine, nil
	switch {
	case errors.Is(err, io.EOF) && len(line) == 0:
	case err != nil:
		r.failure = notice.New(BrokenJob, "reading the shuffle: %w", err)
	case len(fields) < 3 || len(fields[1]) == 0 || string(fields[0]) != r.route || fields[1][0] < previous:
		r.failure = notice.New(BrokenJob, "a line reached the wrong reducer, or came out of order; remove any property that changes the partitioner or the sort")
	default:
		r.kind, r.payload = fields[1][0], fields[2]
	}
}

// Read gives the round's records, and ends where they do.
func (r *receiver) Read(p []byte) (int, error) {
	if r.kind == recordLine && len(r.payload) == 0 {
		r.next()
	}
	if r.kind != recordLine {
		return 0, cmp.Or(r.failure, io.EOF)
	}
	n := copy(p, r.payload)
	r.payload = r.payload[n:]
	return n, nil
}
