package command

// This file speaks to a program that runs gevreg: standard error becomes lines of JSON. docs/library.md lists them.

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// CallerFlag goes before the command.
func CallerFlag() cli.Flag {
	return &cli.StringFlag{Name: "caller", Usage: "report in lines of JSON on standard error, with advice for `LANGUAGE`: python, r or shell"}
}

// Caller is a program that runs gevreg. It is safe for concurrent use.
type Caller struct {
	language language
	app      *cli.App
}

// CallerOf is nil if a person runs the command.
func CallerOf(c *cli.Context) *Caller {
	if spoken, known := languages[strings.ToLower(c.String("caller"))]; known {
		return &Caller{spoken, c.App}
	}
	return nil
}

// message is one line. Its Message is what a person would have read.
type message struct {
	Kind    string          `json:"kind"`
	Message string          `json:"message"`
	Code    notice.Code     `json:"code,omitempty"`
	Place   notice.Place    `json:"place,omitzero"`
	Column  string          `json:"column,omitempty"`
	Values  []string        `json:"values,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
}

var sending sync.Mutex

func (c *Caller) send(m message) error {
	m.Message = c.language.reword(m.Message, c.app)
	sending.Lock()
	defer sending.Unlock()
	return json.NewEncoder(os.Stderr).Encode(m)
}

func (c *Caller) tell(kind, text string, n *notice.Notice) {
	_ = c.send(message{Kind: kind, Message: text, Code: n.Code, Place: n.Place, Column: n.Column, Values: n.Values}) // there is nowhere else to say so
}

// Progress sends a status.
func (c *Caller) Progress(status string) { c.tell("progress", words.OneLine(status), &notice.Notice{}) }

// Notices sends diagnostics.
func (c *Caller) Notices(all []*notice.Notice) {
	for _, n := range all {
		c.tell(string(n.Kind), strings.TrimSpace(n.Advised()+" "+c.language.hints[n.Code]), n)
	}
}

// Result sends a result's diagnostics, and then the result, as JSON and as text.
func (c *Caller) Result(result json.RawMessage, text string) error {
	var found struct {
		notice.Remarks
		Diagnostics notice.Remarks `json:"diagnostics"` // a fit's
	}
	if err := json.Unmarshal(result, &found); err != nil {
		return err
	}
	c.Notices(slices.Concat(found.Diagnostics.Notices, found.Notices))
	return c.send(message{Kind: "result", Message: text, Result: result})
}
