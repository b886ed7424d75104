package store

// This file reads the key=value folders in which Hive, Spark and DuckDB keep a partitioned table.

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/data/table"
)

// nullPartition is Hive's and Spark's name for a null value.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

func isPartition(folder string) bool { return strings.Index(folder, "=") > 0 && folder[0] != '.' }

// partitionOf reads the unbroken run of key=value folders just above a file, outermost first.
func partitionOf(file string) (partition []table.Partition) {
	_, path := Cut(file)
	folders := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	for _, folder := range slices.Backward(folders) {
		if !isPartition(folder) {
			break
		}
		name, value, _ := strings.Cut(folder, "=")
		if value == nullPartition {
			value = ""
		}
		partition = slices.Insert(partition, 0, table.Partition{Name: unescaped(name), Value: unescaped(value)})
	}
	return partition
}

// unescaped leaves text such as 100% as it is.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
