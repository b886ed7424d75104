package table

// This file takes the table out of a zip archive or a workbook, which package zipped decodes.

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// Member is the table in an archive: one of its files, or a sheet as CSV.
type Member struct {
	Open func() (io.ReadCloser, error)
	// Sheet names the sheet. Its CSV is in memory, so Open works after the archive is closed.
	Sheet string
	// Texts says which of a sheet's columns hold their numbers as text.
	Texts []bool
	Notes []*notice.Notice
}

// IsZip reports whether a file starts as a zip archive, as every xlsx workbook does.
func IsZip(head []byte) bool {
	return strings.HasPrefix(string(head), "PK\x03\x04") || strings.HasPrefix(string(head), "PK\x05\x06")
}

// content is an open file's table.
type content struct {
	*bufio.Reader
	raw    io.ReadCloser // closes all that was opened
	member *Member       // nil unless the file is an archive
}

// starts reports whether the content begins with some bytes. A failure comes back when it is read.
func (c content) starts(magic string) bool {
	head, _ := c.Peek(len(magic))
	return string(head) == magic
}

func (c content) Close() error { return c.raw.Close() }

func (c content) isSheet() bool { return c.member != nil && c.member.Sheet != "" }

// options overrides those that have no bearing on a sheet.
func (c content) options(o Options) Options {
	if c.isSheet() {
		o.Separator, o.Quotes, o.Encoding, o.Decimal = ",", QuotesDouble, "", cmp.Or(o.Decimal, ".")
	}
	return o
}

// describe tells a dialect where its file came from.
func (c content) describe(d *dialect) {
	if c.member != nil {
		d.packing, d.sheet = Zip, c.member.Sheet
		d.assumed = append(slices.Clone(c.member.Notes), d.assumed...)
	}
	if c.isSheet() && len(c.member.Texts) == len(d.names) {
		d.declared = map[string]Kind{}
		for i, name := range d.names {
			if c.member.Texts[i] {
				d.declared[name] = Label
			}
		}
	}
}

func (in Input) content(options Options) (c content, err error) {
	if in.sheet != nil {
		c.member = in.sheet.Load()
	}
	archive := io.NopCloser(nil)
	if c.member == nil {
		if archive, err = in.Open(); err != nil {
			return c, err
		}
		c.Reader, c.raw = bufio.NewReader(archive), archive
		head, err := c.Peek(len(parquetMagic))
		switch {
		case err != nil && err != io.EOF: //nolint:errorlint // a wrapped EOF is a failure
			err = readFailure(err)
		case !IsZip(head):
			return c, nil
		default:
			c.member, err = in.unzip(c, options)
		}
		if err != nil {
			return c, errors.Join(inFile(in.Name, err), archive.Close())
		}
	}
	inside, err := c.member.Open()
	if err != nil {
		return c, errors.Join(inFile(in.Name, readFailure(err)), archive.Close())
	}
	c.Reader, c.raw = bufio.NewReader(inside), nested{inside, archive}
	return c, nil
}

func (in Input) unzip(c content, options Options) (*Member, error) {
	if options.Unzip == nil {
		return nil, notice.New(NoZip, "it is an xlsx workbook or a zip archive, and this program reads only text")
	}
	at, size, err := randomAccess(c.raw, c.Reader)
	if err != nil {
		return nil, readFailure(err)
	}
	member, err := options.Unzip(in.Name, at, size, options)
	if err != nil && notice.Of(err).Code == notice.Unclassified {
		return nil, readFailure(err)
	}
	if err == nil && member.Sheet != "" && in.sheet != nil {
		in.sheet.Store(member)
	}
	return member, err
}

// nested is a member that is open in its archive.
type nested struct {
	io.ReadCloser
	archive io.Closer
}

func (n nested) Close() error { return cmp.Or(n.ReadCloser.Close(), n.archive.Close()) }
