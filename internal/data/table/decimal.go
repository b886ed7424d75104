package table

// This file decides whether a file's numbers have decimal points or decimal commas.

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

var (
	withMark = regexp.MustCompile(`^[-+]?\d*([.,])\d+([eE][-+]?\d+)?$`)
	grouped  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// findDecimal goes by the cells that cannot be thousands, such as 1,5. Failing those it follows
// the table's first file, and failing that, 1,234 is a decimal only where semicolons separate the cells.
func (d *dialect) findDecimal(records []sampled, options Options) {
	if options.Decimal != "" {
		d.decimal = options.Decimal[0]
		return
	}
	d.decimal = '.'
	if d.separator == ',' && !slices.ContainsFunc(records, func(r sampled) bool { return bytes.IndexByte(r.line, '"') >= 0 }) {
		d.noteThousands(records)
		return
	}
	certain, doubtful := map[string]int{}, map[string]string{}
	for _, r := range records {
		for _, cell := range r.cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			if match := withMark.FindStringSubmatch(cell); match != nil && grouped.MatchString(cell) {
				doubtful[match[1]] = cmp.Or(doubtful[match[1]], cell)
			} else if match != nil {
				certain[match[1]]++
			}
		}
	}
	switch {
	case certain[","] > certain["."]:
		d.decimal = ','
	case certain["."] > 0:
	case options.firstDecimal != 0 && d.separator != ',':
		d.decimal = options.firstDecimal
	case d.separator == ';':
		if doubtful[","] != "" {
			d.decimal = ','
		}
		if cell := doubtful[string(d.decimal)]; cell != "" {
			d.assume(notice.New(MaybeThousands, "%s in %s could be a decimal or thousands, and is read as a decimal. "+
				"If it is not one, save the file without thousands separators.", words.Quote(cell), d.file).With(string(d.decimal)))
			return
		}
	}
	if certain["."]+certain[","] == 0 {
		d.noteThousands(records)
	}
	if d.decimal == ',' {
		d.assume(notice.New(DecimalComma, "Commas in the numbers of %s are read as decimal marks.", d.file))
	}
}

// noteThousands tells of each column that mixes cells such as 995 and 4.204, and holds no other kind of decimal.
func (d *dialect) noteThousands(records []sampled) {
	for j, name := range d.names {
		whole, marked := "", ""
		for _, r := range records {
			if j >= len(r.cells) {
				continue
			}
			cell := r.cells[j]
			if digits := strings.TrimPrefix(cell, "-"); len(digits) == 3 && strings.Trim(digits, "0123456789") == "" {
				whole = cell
			} else if strings.Contains(cell, ".") && !bytes.Equal(r.line, d.header) {
				if marked = cell; !grouped.MatchString(cell) {
					marked = ""
					break
				}
			}
		}
		if whole != "" && marked != "" && d.decimal == '.' {
			d.assume(notice.New(MaybeThousands, "%s in %s holds both %s and %s, so its points may separate thousands. They are read as decimal points. "+
				"If they are not, save the file without thousands separators.", name, d.file, whole, marked).With("."))
		}
	}
}
