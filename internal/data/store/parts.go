package store

// This file saves a table as a folder of part files, as Hadoop's jobs do.

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// partsMark tells gevreg's parts from a folder of the user's data, which --overwrite must never replace.
const partsMark = "_gevreg"

// Parts is where a folder of part files will go.
type Parts struct{ Folder }

// PartsAt returns a destination, which is yet to be checked.
func (s Store) PartsAt(path string, overwrite bool) Parts {
	return Parts{Folder{Store: s, Path: path, Overwrite: overwrite, Holds: "a result", Replaceable: func(names []string) error {
		for _, name := range names {
			if !slices.Contains(names, partsMark) || !isHidden(name) && !strings.HasPrefix(name, "part-") {
				return fmt.Errorf("gevreg did not write its file %s", name)
			}
		}
		return nil
	}}}
}

// Adopt makes the folder from temporary files, named so that they sort in the order given.
func (p Parts) Adopt(temporary []string) error {
	nothing := func(io.Writer) error { return nil }
	files := []File{{Name: partsMark, Write: nothing}, {Name: "_SUCCESS", Write: nothing}}
	digits := max(5, len(fmt.Sprint(len(temporary))))
	for i, from := range temporary {
		files = append(files, File{Name: fmt.Sprintf("part-%0*d.csv", digits, i), From: from})
	}
	return p.Write(files)
}
