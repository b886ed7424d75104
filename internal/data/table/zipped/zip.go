// Package zipped finds the table in a zip archive or an xlsx workbook, for package table.
package zipped

// This file chooses an archive's one table, and limits what it may expand to.

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

// The errors below state these figures, and docs/tables.md lists them. Package zip holds each member to its declared size.
const (
	// Past freeBytes, an archive may expand by mostRatio. Tables reach about 30, and deflate at most 1,032.
	freeBytes = 64 << 20
	mostRatio = 200
	// mostHeld limits what must be in memory whole.
	mostHeld = 1 << 30
)

var (
	errRatio = notice.New(table.OverLimit, "it expands to over 64 MiB and 200 times its size, which is the limit; if it is a table, unzip it or save it as CSV")
	errHeld  = notice.New(table.OverLimit, "it expands past the limit of 1 GiB for a workbook or a zipped Parquet file; unzip it, or save the table as CSV")
)

var (
	// litter is what systems and programs leave in a folder.
	litter = regexp.MustCompile(`(?i)(^|/)(__MACOSX/|\.[^./][^/]*/|(\.|_|~\$)[^/=]*$|thumbs\.db$|desktop\.ini$|$)`)
	// papers come with a published table.
	papers = regexp.MustCompile(`(?i)(^|/)(read_?me|licen[cs]e|copying|citation)[^/]*$|\.(md|pdf|docx?|rtf|html?|png|jpe?g|names|json)$`)
)

// otherFormats are zip archives too, and are known by a member.
var otherFormats = [][2]string{
	{"xl/workbook.bin", "an xlsb workbook"},
	{"META-INF/manifest.xml", "an OpenDocument file"},
	{"Index/Document.iwa", "a Numbers or Pages document"},
	{"word/document.xml", "a Word document"},
	{"ppt/presentation.xml", "a PowerPoint presentation"},
}

// Open is for table.Options.Unzip.
func Open(name string, file io.ReaderAt, size int64, options table.Options) (*table.Member, error) {
	return open(name, file, size, options, false)
}

func open(name string, file io.ReaderAt, size int64, options table.Options, isInner bool) (*table.Member, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written
		return nil, err
	}
	const bzip2Method = 12
	archive.RegisterDecompressor(bzip2Method, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	holds := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(pathOf(f), name) })
	}
	for _, format := range otherFormats {
		if holds(format[0]) {
			return nil, notice.New(table.ForeignFormat, "it is %s, which gevreg does not read; save the table as xlsx or CSV", format[1])
		}
	}
	switch {
	case holds("[Content_Types].xml"):
		if err := checkSize(archive.File, size, true); err != nil {
			return nil, err
		}
		return readWorkbook(name, io.NewSectionReader(file, 0, size), options)
	case isInner:
		return nil, notice.New(table.ForeignFormat, "it is a zip archive that holds another; unzip it, and name the table")
	}
	member, others, err := onlyTable(archive.File)
	if err != nil {
		return nil, err
	}
	found, err := readMember(name, member, size, options)
	if err == nil && others > 0 {
		found.Notes = append(found.Notes, notice.New(table.ChosenMember, "Read %s from %s, and passed over %s.", words.Quote(member.Name), name, words.Count(others, "document")))
	}
	return found, err
}

func pathOf(f *zip.File) string { return strings.ReplaceAll(f.Name, `\`, "/") }

func checkSize(members []*zip.File, size int64, held bool) error {
	total := 0.0 // sizes near 2⁶⁴ must not wrap round
	for _, member := range members {
		total += float64(member.UncompressedSize64)
	}
	switch {
	case total > max(freeBytes, mostRatio*float64(size)):
		return errRatio
	case held && total > mostHeld:
		return errHeld
	}
	return nil
}

// onlyTable also counts the papers beside it.
func onlyTable(all []*zip.File) (member *zip.File, others int, err error) {
	var names []string
	for _, f := range all {
		switch path := pathOf(f); {
		case litter.MatchString(path):
		case papers.MatchString(path):
			others++
		default:
			member, names = f, append(names, path)
		}
	}
	switch len(names) {
	case 0:
		return nil, 0, notice.New(table.ForeignFormat, "it is a zip archive that holds no table; unzip it to see what it holds")
	case 1:
		return member, others, nil
	}
	return nil, 0, notice.New(table.ManyMembers, "it is a zip archive of %s, %s; unzip it, and name the table's file or folder", words.Count(len(names), "file"), words.QuoteAll(names))
}

// readMember leaves text to be read as a stream.
func readMember(name string, member *zip.File, size int64, options table.Options) (*table.Member, error) {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return nil, notice.New(table.ForeignFormat, "it is a zip archive with a password, which gevreg does not read; unzip it")
	}
	if err := checkSize([]*zip.File{member}, size, false); err != nil {
		return nil, err
	}
	stream, err := member.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, notice.New(table.ForeignFormat, "it is a zip archive packed by a method that gevreg does not read, such as Deflate64 or LZMA; unzip it")
	} else if err != nil {
		return nil, err
	}
	defer stream.Close()
	buffered := bufio.NewReader(stream)
	head, _ := buffered.Peek(4) // a failure comes back when it is read
	isZip := table.IsZip(head)
	if err := checkSize([]*zip.File{member}, size, isZip || string(head) == "PAR1"); err != nil || !isZip {
		return &table.Member{Open: member.Open}, err
	}
	inner, err := io.ReadAll(buffered)
	if err != nil {
		return nil, err
	}
	return open(name, bytes.NewReader(inner), int64(len(inner)), options, true)
}
