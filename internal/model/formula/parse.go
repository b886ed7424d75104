package formula

// This file parses text into expressions, with R's precedence.

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Formula is an outcome and the right-hand side that explains it.
type Formula struct{ Outcome, Terms *Expr }

const (
	deepestNesting = 50
	longestSource  = 1 << 17
)

var precedence = map[string]int{
	"|": 1, "&": 2, "==": 4, "!=": 4, "<": 4, "<=": 4, ">": 4, ">=": 4,
	"+": 5, "-": 5, "*": 6, "/": 6, "%in%": 7, "%%": 7, "%/%": 7, ":": 8, "^": 10,
}

const (
	notPrecedence        = 3
	comparisonPrecedence = 4
	signPrecedence       = 9
)

var operatorPattern = regexp.MustCompile(`^(%in%|%/?%|[=!<>]=|&&?|\|\|?|\*\*?|[-+/:^<>])`)

var otherOperators = map[string]string{"&&": "&", "||": "|", "**": "^"}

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
		p.failure = &SyntaxError{Source: p.source, At: p.at, Problem: notice.New(BadFormula, "%s", problem)}
	}
	p.at = len(p.source)
}

func (p *parser) finish() error {
	if p.rest() != "" {
		p.unexpected("expected an operator such as + here")
	}
	return p.failure
}

func (p *parser) unexpected(problem string) {
	if strings.HasPrefix(p.rest(), "=") {
		p.fail("write == to compare two values")
	}
	p.fail(problem + backtickHint)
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
	start := len(p.source) - len(p.rest())
	left := p.operand()
	for previous := 0; ; {
		left.At = start
		token := operatorPattern.FindString(p.rest())
		operator := cmp.Or(otherOperators[token], token)
		binding := precedence[operator]
		if binding <= floor {
			return left
		}
		if binding == comparisonPrecedence && previous == binding {
			p.fail("comparisons cannot be chained; write a < x & x < b")
			return left
		}
		p.at += len(token)
		if previous = binding; operator == "^" { // it groups to the right
			binding--
		}
		left = (&Expr{Kind: Operator, Name: operator, Doubled: token == "||", Args: []*Expr{left, p.expression(binding)}}).inDays()
	}
}

var (
	numberPattern   = regexp.MustCompile(`^(-\d{16,}\b|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)`)
	bareDatePattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})\b`)
)

func (p *parser) operand() *Expr {
	rest := p.rest()
	first, _ := utf8.DecodeRuneInString(rest)
	switch number := numberPattern.FindString(rest); {
	case bareDatePattern.MatchString(rest):
		p.fail(`a date goes in quotes, as in "2024-07-01"`)
		return &Expr{}
	case number != "":
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			p.fail("this number is too large")
			return &Expr{}
		}
		p.at += len(number)
		if strings.HasPrefix(rest[len(number):], "L") { // R's mark of an integer
			p.at++
		}
		if table.IsLong(number) {
			return &Expr{Kind: Number, Name: number, Value: value}
		}
		return &Expr{Kind: Number, Value: value}
	case p.accept("-"), p.accept("+"):
		return &Expr{Kind: Operator, Name: string(first), Args: []*Expr{p.expression(signPrecedence)}}
	case p.accept("!"):
		return &Expr{Kind: Operator, Name: "!", Args: []*Expr{p.expression(notPrecedence)}}
	case first == '"' || first == '\'':
		return &Expr{Kind: Text, Name: p.quoted("quote")}
	case p.accept("("):
		return p.closed(&Expr{Kind: Group, Args: []*Expr{p.expression(0)}})
	case first == '`':
		return &Expr{Kind: Column, Name: p.quoted("backtick")}
	case startsName(first):
		return p.named()
	}
	p.fail("expected a column's name" + backtickHint)
	return &Expr{}
}

func (p *parser) closed(e *Expr) *Expr {
	if !p.accept(")") {
		p.unexpected("expected )")
	}
	return e
}

// quoted reads up to the next mark like the one at hand. A backslash escapes the mark, and itself.
func (p *parser) quoted(what string) string {
	var text strings.Builder
	mark := p.source[p.at]
	for i := p.at + 1; i < len(p.source); i++ {
		switch {
		case p.source[i] == mark:
			p.at = i + 1
			return text.String()
		case strings.HasPrefix(p.source[i:], `\\`), strings.HasPrefix(p.source[i:], `\`+string(mark)):
			i++
		}
		text.WriteByte(p.source[i])
	}
	p.fail("this " + what + " is never closed")
	return ""
}

func (p *parser) name() string {
	rest := p.rest()
	name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, continuesName))]
	p.at += len(name)
	return name
}

func (p *parser) named() *Expr {
	start := p.at
	name := p.name()
	if strings.HasPrefix(p.source[p.at:], "::") { // an R package
		p.at += len("::")
		name = p.name()
	}
	if value, ok := constants[name]; ok {
		return &Expr{Kind: Number, Name: name, Value: value}
	}
	if name == "." {
		return &Expr{Kind: Dot}
	}
	if !p.accept("(") {
		return &Expr{Kind: Column, Name: name}
	}
	call := &Expr{Kind: Call, Name: name, At: start}
	for more := true; more; more = p.accept(",") {
		call.Args = append(call.Args, p.argument())
	}
	if p.closed(call); p.failure != nil {
		return call
	}
	call, problem := call.translated()
	if problem != "" {
		p.at = start
		p.fail(problem)
	}
	return call
}

func (p *parser) argument() *Expr {
	start := len(p.source) - len(p.rest())
	key := p.name()
	if key == "" || strings.HasPrefix(p.rest(), "==") || !p.accept("=") {
		p.at, key = start, ""
	}
	arg := p.expression(0)
	arg.Key = key
	return arg
}
