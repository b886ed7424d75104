package site

// This file reads Hadoop's XML files, by the rules of its class Configuration.

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

// element is a configuration, a property, an include or an include's fallback.
type element struct {
	XMLName   xml.Name
	Name      string    `xml:"name"`
	Value     string    `xml:"value"`
	Final     string    `xml:"final"`
	NameAttr  string    `xml:"name,attr"`
	ValueAttr string    `xml:"value,attr"`
	FinalAttr string    `xml:"final,attr"`
	Href      string    `xml:"href,attr"`
	Children  []element `xml:",any"`
}

// load takes a file that is not there as empty.
func (s *Site) load(path string) error {
	root, err := parse(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = s.apply(root, path, 0)
	}
	if err != nil {
		return notice.New(store.BadSettings, "cannot read Hadoop's settings in %s: %w", path, err)
	}
	return nil
}

var (
	declaration = regexp.MustCompile(`^<\?xml\s[^>]*?(?:encoding\s*=\s*["']([^"']+)["'][^>]*)?\?>`)
	entity      = regexp.MustCompile(`<!ENTITY\s+(\S+)\s+(?:"([^"]*)"|'([^']*)')\s*>`)
)

// parse decodes the text itself, since package xml knows only UTF-8 and XML 1.0.
func parse(path string) (root element, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return root, err
	}
	var name string
	if found := declaration.FindSubmatch(text); found != nil {
		name = string(found[1])
	}
	encoding, _ := ianaindex.IANA.Encoding(cmp.Or(name, "UTF-8")) // a byte-order mark hides the declaration, and decides
	if encoding == nil {
		return root, fmt.Errorf("the encoding %s is not known", name)
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), text); err != nil {
		return root, err
	}
	document := declaration.ReplaceAllString(string(text), "")
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.Entity = map[string]string{}
	for _, found := range entity.FindAllStringSubmatch(document, -1) {
		decoder.Entity[found[1]] = found[2] + found[3]
	}
	if err = decoder.Decode(&root); errors.Is(err, io.EOF) {
		err = errors.New("it holds no XML")
	}
	return root, err
}

// apply takes in an element of the file at path, which is depth includes deep.
func (s *Site) apply(e element, path string, depth int) error {
	switch e.XMLName.Local {
	case "property":
		name, value := strings.TrimSpace(cmp.Or(e.Name, e.NameAttr)), cmp.Or(e.Value, e.ValueAttr)
		if value != "" && !s.final[current(name)] {
			s.Set(name, value)
		}
		if cmp.Or(e.Final, e.FinalAttr) == "true" {
			s.final[current(name)] = true
		}
		return nil
	case "include":
		included, err := s.locate(e.Href, path)
		if err != nil {
			return err
		}
		if depth == deepest {
			return fmt.Errorf("%s includes itself", included)
		}
		root, err := parse(included)
		if err == nil {
			return s.apply(root, included, depth+1)
		}
		if !errors.Is(err, fs.ErrNotExist) || len(e.Children) == 0 { // its only child can be a fallback
			return fmt.Errorf("it includes %s: %w", e.Href, err)
		}
	}
	for _, child := range e.Children {
		if err := s.apply(child, path, depth); err != nil {
			return err
		}
	}
	return nil
}

// locate seeks a relative name in the site's folder, which is on Hadoop's class path, and then beside the file that names it.
func (s *Site) locate(href, from string) (string, error) {
	switch address, err := url.Parse(href); {
	case filepath.IsAbs(href):
		return href, nil
	case err == nil && address.Scheme == "file":
		return cmp.Or(address.Path, address.Opaque), nil
	case err == nil && address.Scheme != "":
		return "", fmt.Errorf("it includes a file over %s, and gevreg reads only local ones", address.Scheme)
	}
	if _, err := os.Stat(filepath.Join(s.Folder, href)); err == nil {
		return filepath.Join(s.Folder, href), nil
	}
	return filepath.Join(filepath.Dir(from), href), nil
}
