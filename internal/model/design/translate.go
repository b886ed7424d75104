package design

// This file shows how rows are encoded to whatever must do the same in another language.

import (
	"strings"

	"github.com/gevreg/gevreg/internal/model/formula"
)

// MissingLevel is the label of a group's missing cells, if the spec KeepsMissing.
const MissingLevel = missingLevel

// Source is the expression that gives each row's value, before any shaping.
func (v Variable) Source() *formula.Expr { return v.source() }

// IsBare reports whether the variable takes a column's cells as they are.
func (v Variable) IsBare() bool { return v.source().Kind == formula.Column && !v.needsNumbers() }

// HasShares reports whether the variable's levels can be averaged.
func (v *Variable) HasShares() bool { return v.hasShares() }

// Features lists the columns whose slopes vary.
func (g *Group) Features() []Feature { return g.features }

// Labels gives a level's label for each of its group's By.
func Labels(key string) []string { return strings.Split(key, labelJoint) }

// Beyond MostBlended combinations of unseen levels, a lattice of as many points stands for them.
// LatticeStep is its a, near their number over the golden ratio, which spreads pairs evenly.
const (
	MostBlended = mostBlended
	LatticeStep = 1267
)

// Lattice gives a variable's level at each of the lattice's quantiles.
func (s *Spec) Lattice(variable int) []uint16 {
	levels, _ := s.someCombinations([]int{variable})
	return levels[0]
}
