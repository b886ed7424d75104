package store

// This file reads the log in which Spark's streaming file sink lists the files that it has committed.
// A batch that failed and was run again leaves other files beside them, with the same rows.

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
)

const streamLog = "_spark_metadata"

// committedFiles returns names without their folders: each holds a UUID, and the table may have moved.
// The log has a file for each batch, from 0. One called N.compact takes in all before it.
func (s Store) committedFiles(log string) (map[string]bool, error) {
	names, err := s.At(log).List(log)
	if err != nil {
		return nil, cannotRead(log, err)
	}
	last := -1
	for _, name := range names {
		if batch, err := strconv.Atoi(strings.TrimSuffix(name, ".compact")); err == nil {
			last = max(last, batch)
		}
	}
	committed, deleted := map[string]bool{}, map[string]bool{}
	for batch, whole := last, false; batch >= 0 && !whole; batch-- {
		name := strconv.Itoa(batch)
		if _, whole = slices.BinarySearch(names, name+".compact"); whole {
			name += ".compact"
		}
		if err := s.readBatch(Join(log, name), committed, deleted); err != nil {
			return nil, notice.New(BadFolder, "%s, which lists the files that a Spark stream has committed, cannot be read: %w; "+
				"copy the folder again, or export the table with Spark", Join(log, name), reason(err))
		}
	}
	return committed, nil
}

// readBatch reads a line with the version, and then a line of JSON for each file. Later batches come first.
func (s Store) readBatch(file string, committed, deleted map[string]bool) error {
	content, err := s.ReadFile(file)
	if err != nil {
		return err
	}
	version, entries, _ := strings.Cut(string(content), "\n")
	if strings.TrimSpace(version) != "v1" {
		return fmt.Errorf("it starts with %.20q, and not v1", version)
	}
	for decoder := json.NewDecoder(strings.NewReader(entries)); decoder.More(); {
		var entry struct{ Path, Action string }
		if err := decoder.Decode(&entry); err != nil {
			return err
		}
		name := unescaped(path.Base(entry.Path))
		deleted[name] = deleted[name] || entry.Action == "delete" // only before Spark 3.1
		committed[name] = committed[name] || !deleted[name]
	}
	return nil
}
