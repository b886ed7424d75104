package table

// This file matches each file's columns to the table's, and to the requests.

import (
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// columns lists the file's own columns, and then those that its folders add.
func (d *dialect) columns(partition []Partition) []string {
	names := slices.Clip(d.names)
	for _, p := range partition {
		names = append(names, absentFrom(names, []string{canonical(p.Name)})...)
	}
	return names
}

// locate matches a file's columns to the table's by name, and tells its dialect which cells are wanted.
func (t *Table) locate(requests []Request, d *dialect, partition []Partition) error {
	names := d.columns(partition)
	lacking, extra := absentFrom(names, t.columns), absentFrom(t.columns, names)
	if lacking != nil || extra != nil {
		problem := "its columns are not those of " + t.Name()
		if lacking != nil {
			problem += "; it lacks " + words.QuoteAll(lacking)
		}
		if extra != nil {
			problem += "; it adds " + words.QuoteAll(extra)
		}
		if d.columnar {
			return inFile(d.file, notice.New(BadColumns, "%s. Every part needs the same columns", problem))
		}
		return notice.New(UnlikeHeader, "%s. Every part needs the same header", problem).At(d.place(d.skipped + 1))
	}
	d.wanted, d.verbatim = slices.Repeat([]int{-1}, len(d.names)), slices.Repeat([]int{-1}, len(d.names))
	unique := uniqueIndexes(names)
	for r, request := range requests {
		cell, found := unique[request.Name]
		if !found {
			var err error
			if cell, err = Find(names, request.Name); err != nil {
				return inFile(d.file, err)
			}
		}
		if cell >= len(d.names) {
			value := partition[slices.IndexFunc(partition, func(p Partition) bool { return canonical(p.Name) == names[cell] })].Value
			d.constants = append(d.constants, constant{r, []byte(strings.TrimSpace(value))})
			continue
		}
		if reason := d.unread[names[cell]]; reason != "" {
			return inFile(d.file, notice.New(ForeignFormat, "the column %s is %s, which gevreg does not read; leave it out, as with '- %s' in a formula", words.Quote(names[cell]), reason, names[cell]))
		}
		wanted := d.wants(request.Verbatim)
		if wanted[cell] >= 0 {
			return inFile(d.file, notice.New(BadColumns, "the column %s is named twice; name it once", words.Quote(d.names[cell])))
		}
		wanted[cell] = r
	}
	return nil
}

// uniqueIndexes spares a wide table a search for each column.
func uniqueIndexes(names []string) map[string]int {
	indexes, repeated := map[string]int{}, []string{""}
	for i, name := range names {
		if _, seen := indexes[name]; seen {
			repeated = append(repeated, name)
		}
		indexes[name] = i
	}
	for _, name := range repeated {
		delete(indexes, name)
	}
	return indexes
}

func absentFrom(names, wanted []string) (absent []string) {
	present := map[string]bool{"": true}
	for _, name := range names {
		present[strings.ToLower(name)] = true
	}
	for _, name := range wanted {
		if !present[strings.ToLower(name)] {
			absent = append(absent, name)
		}
	}
	return absent
}
