package design

import (
	"encoding/json"
	"slices"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// This file says where each parameter stands, in every form that a model's parameters take.

// The names of the blocks. The first two are also the names of their one parameter.
const (
	InterceptName = "Intercept"
	ShapeName     = "xi"
	SlopesName    = "slopes"
	SpreadsName   = "spreads"
)

// Block is a run of parameters of one kind. It has the same places in θ as among the Names.
type Block struct {
	Name  string `json:"name"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Layout converts between θ, whose intercept is at the columns' centres and whose slopes are
// in the design's order, and the values that the user sees, which follow the formula.
type Layout struct {
	Names   []string  `json:"names"`
	Indexes []int     `json:"indexes"` // of each name, in θ
	Center  []float64 `json:"center"`  // where θ[0] is the predictor
	Blocks  []Block   `json:"blocks"`
}

// Parameters lays out the Fixed ones, and then each group's sds and correlations.
func (m *Model) Parameters() Layout {
	l := m.Fixed()
	fixed := len(l.Names)
	for i := range m.Spec.Groups {
		for _, name := range m.Spec.Groups[i].Spreads() {
			l.Names, l.Indexes = append(l.Names, name), append(l.Indexes, len(l.Names))
		}
	}
	if len(l.Names) > fixed {
		l.Blocks = append(l.Blocks, Block{SpreadsName, fixed, len(l.Names)})
	}
	return l
}

// Fixed lays out the intercept, the slopes and, if it is estimated, ξ.
func (m *Model) Fixed() Layout {
	l := Layout{Names: []string{InterceptName}, Indexes: []int{0}, Center: make([]float64, len(m.Slopes)), Blocks: blocks(len(m.Slopes), m.Family.EstimatesXi())}
	for i, f := range m.Spec.features {
		l.Names, l.Indexes, l.Center[f.Index-1] = append(l.Names, f.Name), append(l.Indexes, f.Index), m.Slopes[i].Center
	}
	if shape, estimated := l.Shape(); estimated {
		l.Names, l.Indexes = append(l.Names, ShapeName), append(l.Indexes, shape)
	}
	return l
}

// blocks follows gevmodel's θ.
func blocks(slopes int, withShape bool) []Block {
	all := []Block{{InterceptName, 0, 1}, {SlopesName, 1, 1 + slopes}}
	if withShape {
		all = append(all, Block{ShapeName, 1 + slopes, 2 + slopes})
	}
	return all
}

// UnmarshalJSON also reads the records that list no blocks.
func (l *Layout) UnmarshalJSON(text []byte) error {
	type fields Layout
	err := json.Unmarshal(text, (*fields)(l))
	if l.Blocks == nil {
		l.Blocks = blocks(len(l.Center), slices.Contains(l.Names, ShapeName))
	}
	return err
}

// Fits reports whether a layout that was read from a record suits a θ of length d.
func (l Layout) Fits(d int) bool {
	_, withShape := l.Shape()
	return len(l.Names) == d && len(l.Indexes) == d && slices.Equal(l.Blocks, blocks(len(l.Center), withShape)) &&
		l.Blocks[len(l.Blocks)-1].End == d && slices.Min(l.Indexes) >= 0 && slices.Max(l.Indexes) < d
}

// Block returns the block of a name, which is empty if there is none.
func (l Layout) Block(name string) Block {
	if i := slices.IndexFunc(l.Blocks, func(b Block) bool { return b.Name == name }); i >= 0 {
		return l.Blocks[i]
	}
	return Block{}
}

// Shape returns the place of ξ, if it is a parameter.
func (l Layout) Shape() (index int, estimated bool) {
	b := l.Block(ShapeName)
	return b.Start, b.End > b.Start
}

// ThetaNames returns the Names in θ's order.
func (l Layout) ThetaNames() []string {
	names := make([]string, len(l.Names))
	for i, index := range l.Indexes {
		names[index] = l.Names[i]
	}
	return names
}

// Values returns θ in the order of Names, with the intercept at 0.
func (l Layout) Values(theta []float64) []float64 {
	values := table.Pick(theta, l.Indexes)
	values[0] = gevmodel.Config{Prior: gevmodel.Prior{Center: l.Center}}.Intercept(theta)
	return values
}

// AddDraw appends Values to draws that are kept as one list for each element of θ. The intercept stays at 0.
func (l Layout) AddDraw(lists []record.Floats, values []float64) {
	for i, v := range values {
		lists[l.Indexes[i]] = append(lists[l.Indexes[i]], v)
	}
}

// Split divides such lists into those of the intercept and the slopes, and that of ξ, which may be nil.
func (l Layout) Split(lists []record.Floats) (coefficients [][]float64, shapes []float64) {
	for _, list := range lists[:l.Block(SlopesName).End] {
		coefficients = append(coefficients, list)
	}
	if shape, estimated := l.Shape(); estimated {
		shapes = lists[shape]
	}
	return coefficients, shapes
}
