package zipped

// This file opens a workbook, and chooses its sheet.

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

type workbook struct {
	sheets   []sheet
	texts    []string // shared by the sheets
	formats  []format // by a cell's style
	from1904 bool
	// stale says that the writer asked for every formula to be worked out when the workbook is opened.
	stale bool
}

type sheet struct {
	name   string
	hidden bool
	xml    []byte
}

func readWorkbook(name string, file io.Reader, options table.Options) (*table.Member, error) {
	w, err := openWorkbook(file)
	if err != nil {
		return nil, err
	}
	chosen, err := w.choose(options.Sheet)
	if err != nil {
		return nil, err
	}
	g, err := w.readGrid(chosen)
	if err != nil {
		return nil, err
	}
	text, err := g.csv(options.Decimal)
	notes := g.notes(name)
	if hidden := w.filled(true); options.Sheet == "" && len(hidden) > 0 {
		notes = append(notes, notice.New(table.HiddenSheets, "Read the sheet %s of %s, and not the hidden %s.", words.Quote(chosen.name), name, words.QuoteAll(names(hidden))))
	}
	return &table.Member{Sheet: chosen.name, Texts: g.texts(), Notes: notes, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }}, err
}

// openWorkbook takes from excelize all but the cells. Its stream of rows gives no cell's
// type or style, and ends without an error where a sheet is cut off.
func openWorkbook(file io.Reader) (w *workbook, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of what it reads
			err = fmt.Errorf("%v", cause)
		}
	}()
	f, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: mostHeld, UnzipXMLSizeLimit: mostHeld}) // equal, so it makes no temporary file
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.WorkBook == nil || len(f.WorkBook.Sheets.Sheet) == 0 {
		return nil, errors.New("it lists no sheet")
	}
	calc := f.WorkBook.CalcPr
	w = &workbook{formats: formatsOf(f), from1904: f.WorkBook.WorkbookPr != nil && f.WorkBook.WorkbookPr.Date1904, stale: calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad}
	parts, err := partsByID(f)
	if err != nil {
		return nil, err
	}
	for _, s := range f.WorkBook.Sheets.Sheet {
		if parts[s.ID] == nil && !strings.HasSuffix(strings.ToLower(s.State), "hidden") { // a macro's module is listed so
			return nil, fmt.Errorf("the sheet %s is absent", words.Quote(s.Name))
		}
		w.sheets = append(w.sheets, sheet{s.Name, s.State != "" && s.State != "visible", parts[s.ID]})
	}
	if i := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.xml != nil }); i >= 0 {
		w.texts, err = sharedTexts(f, w.sheets[i].name)
	}
	return w, err
}

// partsByID follows the workbook's relationships.
func partsByID(f *excelize.File) (map[string][]byte, error) {
	byPath, list := map[string][]byte{}, ""
	f.Pkg.Range(func(key, content any) bool {
		name := strings.ToLower(key.(string))
		if byPath[name], _ = content.([]byte); strings.HasPrefix(path.Base(name), "workbook") && path.Ext(name) == ".rels" {
			list = name
		}
		return true
	})
	var related struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if err := xml.Unmarshal(byPath[list], &related); err != nil {
		return nil, err
	}
	parts := map[string][]byte{}
	for _, r := range related.Relationship {
		target, isAbsolute := strings.CutPrefix(strings.ReplaceAll(r.Target, `\`, "/"), "/")
		if !isAbsolute {
			target = path.Join(list, "../..", target)
		}
		parts[r.ID] = byPath[strings.ToLower(target)]
	}
	return parts, nil
}

// sharedTexts asks for a row, since the library loads the texts only then.
func sharedTexts(f *excelize.File, sheet string) (texts []string, err error) {
	rows, err := f.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if _, err := rows.Columns(); err != nil {
		return nil, err
	}
	for _, item := range f.SharedStrings.SI {
		texts = append(texts, oneLine(item.String()))
	}
	return texts, nil
}

// filled lists the sheets that hold a value, among the hidden ones or the others.
func (w *workbook) filled(hidden bool) []sheet {
	return slices.DeleteFunc(slices.Clone(w.sheets), func(s sheet) bool { return s.hidden != hidden || w.isEmpty(s) })
}

func names(sheets []sheet) (list []string) {
	for _, s := range sheets {
		list = append(list, s.name)
	}
	return list
}

// choose takes a name before a position.
func (w *workbook) choose(wanted string) (sheet, error) {
	if wanted == "" {
		filled := w.filled(false)
		if len(filled) == 1 {
			return filled[0], nil
		}
		if len(filled) == 0 {
			if filled = w.filled(true); len(filled) == 0 {
				return sheet{}, notice.New(table.Empty, "no sheet of the workbook holds anything")
			}
			return sheet{}, notice.New(table.WhichSheet, "the workbook has cells only in the hidden %s; name the sheet to read", words.QuoteAll(names(filled))).With(filled[0].name)
		}
		return sheet{}, notice.New(table.WhichSheet, "the workbook has %d sheets, %s; name the one to read", len(filled), words.QuoteAll(names(filled))).With(filled[0].name)
	}
	i := slices.IndexFunc(w.sheets, func(s sheet) bool { return strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(wanted)) })
	if exact := slices.Index(names(w.sheets), wanted); exact >= 0 {
		i = exact
	}
	if position, err := strconv.Atoi(wanted); i < 0 && err == nil && position <= len(w.sheets) {
		i = position - 1
	}
	if i < 0 {
		return sheet{}, notice.New(table.NoSheet, "there is no sheet %s; the sheets are %s", words.Quote(wanted), words.QuoteAll(names(w.sheets)))
	}
	return w.sheets[i], nil
}
