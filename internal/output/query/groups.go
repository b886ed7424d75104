package query

// This file adds group-level effects, as package score does: a fitted level has its own, and any other a normal one.

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// effectDigits tell any two float32s apart.
const effectDigits = 9

// pooling holds SQL: the terms of the sum of a row's known effects, those of the variance of its new ones, and whether each level is new.
type pooling struct{ known, variance, isNew []string }

func (b *builder) pooling(variables []variable) (p pooling) {
	for g, effects := range b.fit.Groups {
		group := &b.spec.Groups[g]
		level := b.member(group, effects.Keys)
		start := b.whole(b.fill("coalesce($1, #0) * $2", level, strconv.Itoa(b.draws)))
		var values []string
		if group.Intercept {
			values = []string{b.constant(1)}
		}
		for _, f := range group.Features() {
			values = append(values, b.feature(f, variables))
		}
		for k, value := range values {
			draws := make([]float64, len(effects.Draws[k]))
			for i, v := range effects.Draws[k] {
				draws[i] = float64(v)
			}
			p.known = append(p.known, b.let("CASE WHEN $1 IS NULL THEN #0 ELSE $2 END", level, value)+" * "+b.at(start+" + d.k", draws, effectDigits))
		}
		for _, c := range b.fit.Covariances()[g] {
			times := "1"
			if c.I != c.J {
				times = "2"
			}
			p.variance = append(p.variance, b.let("CASE WHEN $1 IS NULL THEN $2 * $3 * $4 ELSE #0 END", level, times, values[c.I], values[c.J])+" * "+b.drawn(c.Draws))
		}
		p.isNew = append(p.isNew, level+" IS NULL")
	}
	return p
}

// member gives the place of a row's level among a group's keys, or NULL.
func (b *builder) member(g *design.Group, keys []string) string {
	if len(g.By) == 1 {
		return b.label(g.By[0], keys)
	}
	// A combination is spelt by the places of its labels, which hold no colon.
	codes, own := make([]string, len(keys)), []string{}
	for part, e := range g.By {
		places := map[string]int{}
		for _, key := range keys {
			places[design.Labels(key)[part]] = 0
		}
		labels := slices.Sorted(maps.Keys(places))
		for i, label := range labels {
			places[label] = i
		}
		for i, key := range keys {
			codes[i] += strconv.Itoa(places[design.Labels(key)[part]]) + ":"
		}
		own = append(own, b.fill("CAST($1 AS $2) || ':'", b.whole(b.label(e, labels)), b.text))
	}
	return b.find(b.let("$1", strings.Join(own, " || ")), b.literals(codes))
}

func (b *builder) label(e *formula.Expr, labels []string) string {
	var value, place string
	if c := b.firstCell(e); e.Kind == formula.Column {
		value, place = c.text, b.among(c, labels, c.Kind == table.Number)
		if c.Kind == table.Number { // 007 is not the group 7
			place = b.let("CASE WHEN substr($1, 1, 2) NOT BETWEEN '00' AND '09' THEN $2 END", c.text, place)
		}
	} else {
		value = b.evaluate(e)
		place = b.amongValues(value, labels, asNumber)
	}
	if missing := slices.Index(labels, design.MissingLevel); missing >= 0 && b.spec.KeepsMissing {
		return b.let("CASE WHEN $1 IS NULL THEN $2 ELSE $3 END", value, b.place(missing), place)
	}
	return place
}
