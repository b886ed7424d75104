package formula

// This file reads the spellings of R's packages, brms, patsy and NumPy: as gevreg's own, or with their equivalents.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/data/table"
)

// synonyms take the same arguments.
var synonyms = map[string]string{
	"as.factor": Factor, "as_factor": Factor, "as.character": Factor, "fct_lump": Lump, "fct_lump_n": Lump, "fct_relevel": Relevel, "as.double": AsNumeric,
	"if_else": "ifelse", "np.where": "ifelse", "np.minimum": "pmin", "np.maximum": "pmax", "np.ceil": "ceiling",
}

// equivalents are for the functions that have no synonym. {x} and {y} stand for the first two arguments.
var equivalents = map[string]string{
	"bs": curve, "s": curve, "cr": curve, "rcs": curve, "gp": curve, "pspline": curve, "lo": curve,
	"te": "ns({x}, 3) * ns({y}, 3)", "t2": "ns({x}, 3) * ns({y}, 3)", "interaction": "factor({x}) * factor({y})",
	"ordered": "factor({x})", "as.ordered": "factor({x})", "mo": "factor({x})", "strata": "factor({x})", "fct_infreq": "factor({x})",
	"standardize": "scale({x})", "mean": centring, "sd": centring, "np.mean": centring, "np.std": centring,
	"min": "pmin({x}, {y}), to take the lesser in each row", "max": "pmax({x}, {y}), to take the greater in each row", "np.clip": "pmin(pmax({x}, low), high)",
	"wday": "weekday({x}), which is 1 on Monday", "weekdays": "factor(weekday({x}))", "months": "factor(month({x}))", "quarter": "ceiling(month({x})/3)",
	"as.logical": "I({x} != 0)", "trunc": "as.integer({x})", "ln": "log({x})", "qlogis": "log({x}/(1 - {x}))",
	"Surv": "the event to the left of the ~, and give the time as the exposure",
	"Sum":  "factor(x), since every level is compared with a baseline", "Poly": "factor(x), or poly(x, 2) for a trend",
}

const (
	curve    = "ns({x}, 4) for a curve with four columns"
	centring = "scale({x}), or scale({x}, scale = FALSE) to subtract only the mean"
)

// otherArguments is equivalents, by function and argument.
var otherArguments = map[string]string{
	"factor levels": `relevel({x}, ref = "LEVEL") to choose the baseline`, "factor labels": "factor({x})", "factor ordered": "factor({x})",
	"C levels": `relevel({x}, ref = "LEVEL") to choose the baseline`, "cut labels": "it without; the levels are named by their intervals",
	"round digits": "round({x} * 10)/10 for one decimal",
}

func (e *Expr) equivalent(problem, form string) string {
	return problem + "; write " + strings.NewReplacer("{x}", e.Args[0].plain().String(), "{y}", e.last().plain().String()).Replace(form)
}

// plain is e without its name as an argument.
func (e *Expr) plain() *Expr {
	own := *e
	own.Key = ""
	return &own
}

// otherTruths are TRUE and FALSE, where no column has the name.
var otherTruths = map[string]string{"T": "TRUE", "True": "TRUE", "true": "TRUE", "F": "FALSE", "False": "FALSE", "false": "FALSE"}

func (e *Expr) takeAsTruth() bool {
	name := otherTruths[e.Name]
	if e.Kind != Column || name == "" {
		return false
	}
	e.Kind, e.Name, e.Value = Number, name, constants[name]
	return true
}

// translated returns a call in gevreg's own spelling, or what is wrong with it.
func (e *Expr) translated() (own *Expr, problem string) {
	e.Name = strings.Replace(e.Name, "numpy.", "np.", 1)
	call := func(name string, args ...*Expr) *Expr { return &Expr{Kind: Call, Name: name, Args: args, At: e.At} }
	first, last := e.Args[0], e.last()
	switch one, two := len(e.Args) == 1, len(e.Args) == 2; {
	case equivalents[e.Name] != "":
		return e, e.equivalent(fmt.Sprintf("there is no function %s()", e.Name), equivalents[e.Name])
	case synonyms[e.Name] != "":
		e.Name = synonyms[e.Name]
	case e.Name == "Q" && one && first.Kind == Text:
		return &Expr{Kind: Column, Name: first.Name}, ""
	case slices.Contains([]string{"as.Date", "as.POSIXct", "ymd"}, e.Name) && (one || two && first.Kind == Column): // the column settles its own format
		return first, ""
	case e.Name == "Treatment" && one: // its level is named by its value
		return call(e.Name, &Expr{Kind: Text, Name: cmp.Or(first.Name, first.plain().String())}), ""
	case e.Name == "C" && (one || two && last.Kind == Column && last.Name == "Treatment"):
		e = call(Factor, first)
	case e.Name == "C" && two && last.Is("Treatment"):
		e = call(Relevel, first, last.Args[0])
	case e.Name == "C":
		return e, e.equivalent("C() takes no contrast but Treatment()", otherArguments["C levels"])
	case e.Name == "center" && one:
		e = call(Scale, first, &Expr{Kind: Number, Name: "FALSE", Key: "scale"})
	case e.Name == "np.square" && one, e.Name == "np.power" && two:
		if one {
			last = &Expr{Kind: Number, Value: 2}
		}
		e = call("I", &Expr{Kind: Operator, Name: "^", Args: []*Expr{first.bracketed(), last.bracketed()}})
	default:
		e.Name = strings.TrimPrefix(e.Name, "np.")
	}
	if _, known := functions[e.Name]; !known {
		return e, fmt.Sprintf("there is no function %s(); there are %s", e.Name, functionNames())
	}
	if problem = e.checkArguments(); problem == "" && e.makesTerm() {
		for _, option := range e.Options() {
			option.takeAsTruth()
		}
	}
	return e, problem
}

// makesTerm reports whether a call's further arguments are settings, and so cannot be columns.
func (e *Expr) makesTerm() bool { return e.Is(Poly) || e.Is(Cut) || e.Is(Scale) }

// inDays rewrites the difference between a column and a date in quotes, such as "2025-01-01" - opened, as one of numbers.
func (e *Expr) inDays() *Expr {
	at := slices.IndexFunc(e.Args, func(side *Expr) bool { return side.Kind == Text })
	if !e.isOperator("-") || at < 0 || e.Args[1-at].Kind != Column {
		return e
	}
	if date, problem := (table.Type{}).Date(table.Cell(e.Args[at].Name)); problem == nil && date.Days() >= 0 {
		e.Args[at], e.Args[1-at] = &Expr{Kind: Number, Value: date.Days()}, &Expr{Kind: Call, Name: AsNumeric, Args: []*Expr{e.Args[1-at]}}
	}
	return e
}

func (e *Expr) bracketed() *Expr {
	if e.Kind != Operator {
		return e
	}
	return &Expr{Kind: Group, Args: []*Expr{e}, At: e.At}
}
