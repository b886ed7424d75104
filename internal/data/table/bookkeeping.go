package table

// This file knows the columns that a writer adds for its own use.

import (
	"regexp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

var bookkeeping = regexp.MustCompile(`^(` +
	`__index_level_\d+__|__null_dask_index__|` + // an index with no name, from pandas or Dask
	`Unnamed: \d+(\.\d+)*|\.\.\.\d+|` + // a column with no name, once pandas or readr has read it and saved it again
	`_hoodie_(commit_time|commit_seqno|record_key|partition_path|file_name)|_corrupt_record|_rescued_data` + // from Hudi, Spark and Databricks
	`)$`)

// IsBookkeeping reports whether a column is its writer's own. It is read only where it is named, as a saved fit may do.
func IsBookkeeping(name string) bool { return bookkeeping.MatchString(name) }

func bookkeepingNotes(columns []string) []*notice.Notice {
	found := slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return !IsBookkeeping(name) })
	if len(found) == 0 {
		return nil
	}
	return []*notice.Notice{notice.New(Bookkeeping, "A formula's dot leaves out %s, which the program that saved the table added or named.", words.QuoteAll(found)).With(found...)}
}
