package parquet

// This file decodes a column's pages in turn.

import (
	"github.com/parquet-go/parquet-go"
)

// cursor is a place in one column of a row group.
type cursor struct {
	convert    converter
	pages      parquet.Pages
	dictionary *vector
	rest       vector // of the current page
}

// take returns the next rows, as a vector for each page that they lie in.
func (c *cursor) take(rows int) (taken []vector, err error) {
	for rows > 0 {
		if c.rest.Len() == 0 {
			if c.rest, err = c.readPage(); err != nil {
				return nil, err
			}
			continue
		}
		n := min(rows, c.rest.Len())
		head, tail := cut(c.rest, n)
		taken, c.rest, rows = append(taken, head), tail, rows-n
	}
	return taken, nil
}

func (c *cursor) readPage() (v vector, err error) {
	page, err := c.pages.ReadPage()
	if err != nil {
		return v, err
	}
	defer parquet.Release(page)
	present, data := int(page.NumValues()-page.NumNulls()), page.Data()
	switch dictionary := page.Dictionary(); {
	case present == 0:
	case dictionary == nil:
		v = c.convert(data, present)
	default:
		if c.dictionary == nil {
			c.dictionary = new(c.convert(dictionary.Page().Data(), dictionary.Len()))
		}
		v = lookUp(*c.dictionary, data.Int32()[:present])
	}
	if page.NumNulls() > 0 {
		v = spread(v, page.DefinitionLevels())
	}
	if v.Len() != int(page.NumValues()) {
		return v, errInconsistent
	}
	return v, nil
}
