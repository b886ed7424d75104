package fitfile

// This file versions the JSON documents.

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/version"
)

// FormatVersion rises whenever an older release could misread what this one writes.
const FormatVersion = 3

// Header opens every stored document.
type Header struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"format_version"`
	WrittenBy     string `json:"written_by"`
}

const (
	fitFormat     = "gevreg fit"
	mixtureFormat = "gevreg mixture"
	specFormat    = "gevreg spec"
)

func newHeader(format string) Header {
	return Header{format, FormatVersion, "gevreg " + version.String()}
}

// formatOf returns "" for what is not a stored document.
func formatOf(text []byte) string {
	var header Header
	_ = json.Unmarshal(text, &header)
	return header.Format
}

func writeJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// readJSON checks the header first, so that a newer document is refused as such.
func readJSON[T any](text []byte, format string, document *T) error {
	var header Header
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return damaged(err)
	case header.Format != format:
		return notice.New(OtherFormat, "it is not a %s", format)
	case header.FormatVersion > FormatVersion:
		return notice.New(TooNew, "it has format version %d, and this release reads up to %d; use a newer gevreg", header.FormatVersion, FormatVersion)
	case header.FormatVersion < 1:
		return damaged(errors.New("it has no format version"))
	}
	if err := json.Unmarshal(text, document); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	problem, _, _ := strings.Cut(err.Error(), "\n") // not wrapped, or a stored formula would be taken for the user's
	return notice.New(Damaged, "it is damaged (%s); copy it again, or make it again", problem)
}
