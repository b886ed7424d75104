package formula

// This file parses text into expressions, with R's precedence.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gevreg/gevreg/internal/words"
)

// Formula is an outcome and the right-hand side that explains it.
type Formula struct{ Outcome, Terms *Expr }

// SyntaxError is a mistake at one place in a formula.
type SyntaxError struct {
	Source  string
	At      int // in bytes
	Problem string
}

func (e *SyntaxError) Error() string {
	const context = 60
	before, after := []rune(e.Source[:e.At]), []rune(e.Source[e.At:])
	before, after = before[max(0, len(before)-context):], after[:min(len(after), context)]
	return fmt.Sprintf("in the formula, %s\n  %s\n  %s^", e.Problem, words.OneLine(string(before)+string(after)), strings.Repeat(" ", len(before)))
}

const (
	deepestNesting = 50
	longestSource  = 1 << 17
)

var precedence = map[string]int{"+": 1, "-": 1, "*": 2, "/": 2, ":": 3, "^": 5}

const signPrecedence = 4

type parser struct {
	source    string
	at, depth int
	failure   error
}

// Parse reads "outcome ~ terms".
func Parse(source string) (*Formula, error) {
	p := newParser(source)
	f := &Formula{Outcome: p.expression(0)}
	if !p.accept("~") {
		p.fail("expected ~ after the outcome, as in 'y ~ a + b'" + backtickHint)
	}
	f.Terms = p.expression(0)
	return f, p.finish()
}

// ParseExpr reads one expression.
func ParseExpr(source string) (*Expr, error) {
	p := newParser(source)
	e := p.expression(0)
	return e, p.finish()
}

const backtickHint = "; a name with spaces or symbols goes in backticks, as in `net income`"

func newParser(source string) *parser {
	p := &parser{source: source}
	if len(source) > longestSource || !utf8.ValidString(source) {
		p.fail("the text must be UTF-8, and at most 128 KiB; a dot stands for all other columns")
	}
	return p
}

// fail keeps the first problem, and moves to the end so that parsing unwinds.
func (p *parser) fail(problem string) {
	if p.failure == nil {
		p.failure = &SyntaxError{p.source, p.at, problem}
	}
	p.at = len(p.source)
}

func (p *parser) finish() error {
	if p.rest() != "" {
		p.fail("expected an operator such as + here" + backtickHint)
	}
	return p.failure
}

// rest skips white space and returns what is left.
func (p *parser) rest() string {
	rest := strings.TrimLeftFunc(p.source[p.at:], unicode.IsSpace)
	p.at = len(p.source) - len(rest)
	return rest
}

func (p *parser) accept(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.at += len(token)
	}
	return found
}

// expression reads operators that bind more tightly than floor.
func (p *parser) expression(floor int) *Expr {
	if p.depth++; p.depth > deepestNesting {
		p.fail(fmt.Sprintf("expressions can be nested only %d deep", deepestNesting))
	}
	defer func() { p.depth-- }()
	left := p.operand()
	for {
		rest := p.rest()
		operator := rest[:min(1, len(rest))]
		binding := precedence[operator]
		if binding <= floor {
			return left
		}
		p.at += len(operator)
		if operator == "^" { // it groups to the right
			binding--
		}
		left = &Expr{Kind: Operator, Name: operator, Args: []*Expr{left, p.expression(binding)}}
	}
}

var numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

func (p *parser) operand() *Expr {
	rest := p.rest()
	first, _ := utf8.DecodeRuneInString(rest)
	switch number := numberPattern.FindString(rest); {
	case number != "":
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			p.fail("this number is too large")
			return &Expr{}
		}
		p.at += len(number)
		return &Expr{Kind: Number, Value: value}
	case p.accept("-"), p.accept("+"):
		return &Expr{Kind: Operator, Name: string(first), Args: []*Expr{p.expression(signPrecedence)}}
	case p.accept("("):
		return p.closed(&Expr{Kind: Group, Args: []*Expr{p.expression(0)}})
	case first == '`':
		return &Expr{Kind: Column, Name: p.backticked()}
	case startsName(first):
		return p.named()
	}
	p.fail("expected a column's name" + backtickHint)
	return &Expr{}
}

func (p *parser) closed(e *Expr) *Expr {
	if !p.accept(")") {
		p.fail("expected )")
	}
	return e
}

func (p *parser) backticked() string {
	var name strings.Builder
	for i := p.at + 1; i < len(p.source); i++ {
		switch {
		case p.source[i] == '`':
			p.at = i + 1
			return name.String()
		case strings.HasPrefix(p.source[i:], `\\`), strings.HasPrefix(p.source[i:], "\\`"):
			i++
		}
		name.WriteByte(p.source[i])
	}
	p.fail("this backtick is never closed")
	return ""
}

func (p *parser) named() *Expr {
	start, rest := p.at, p.rest()
	name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, continuesName))]
	p.at += len(name)
	if name == "." {
		return &Expr{Kind: Dot}
	}
	if !p.accept("(") {
		return &Expr{Kind: Column, Name: name}
	}
	call := &Expr{Kind: Call, Name: name}
	function, known := functions[name]
	if !known {
		p.at = start
		p.fail(fmt.Sprintf("there is no function %s(); there are %s", name, functionNames()))
	}
	for more := true; more; more = p.accept(",") {
		call.Args = append(call.Args, p.expression(0))
	}
	if p.closed(call); p.failure == nil && len(call.Args) != function.arguments {
		p.at = start
		p.fail(fmt.Sprintf("%s() takes %s", name, words.Count(function.arguments, "argument")))
	}
	return call
}
