package main

// This file turns a saved fit's settings back into flags.

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func likeFlag() cli.Flag {
	return &cli.StringFlag{Name: "like", Usage: "take the formula and every other setting that is not given from the fit in `DIR`"}
}

type setting struct{ flag, value string }

// takeSettings sets the flags that --like implies, and says which. It returns that fit, or nil.
func takeSettings(flags *command.Flags) (*gevreg.Model, error) {
	if flags.Text("like") == "" {
		return nil, flags.Mistake()
	}
	model, err := gevreg.Load(context.Background(), flags.String("like"))
	if err != nil {
		return nil, command.ForLike(err)
	}
	saved, err := model.Settings()
	if err != nil {
		return nil, command.ForLike(err)
	}
	if flags.IsSet("link") && flags.Link() != saved.Family.Link || flags.IsSet("xi") || flags.IsSet("shape-sd") {
		saved.Family.Xi, saved.Family.ShapeSD = nil, 0
	}
	if flags.IsSet("formula") && formula.HasBars(flags.String("formula")) != formula.HasBars(saved.Formula) {
		saved.Family.GroupSD, saved.Sampling = 0, gevreg.Sampling{}
	}
	if flags.IsSet("method") && !strings.EqualFold(flags.String("method"), saved.Sampling.Method) {
		saved.Sampling = gevreg.Sampling{}
	}
	var taken []string
	for _, s := range slices.DeleteFunc(settingsOf(reflect.ValueOf(saved)), func(s setting) bool { return flags.IsSet(s.flag) }) {
		if err := flags.Set(s.flag, s.value); err != nil {
			return nil, fmt.Errorf("cannot take --%s from %s: %w", s.flag, flags.String("like"), err)
		}
		taken = append(taken, command.Spelt(s.flag, s.value))
	}
	if taken != nil {
		command.Remarks(flags.Context)("note", "as in "+flags.String("like")+": "+strings.Join(taken, " "))
	}
	return model, nil
}

// settingsOf lists a struct's options that are not zero. It goes by their names, so that none can be forgotten.
func settingsOf(options reflect.Value) (all []setting) {
	for field, value := range options.Fields() {
		flag, implied := command.FlagOf(field.Name)
		switch {
		case value.IsZero():
		case implied != "":
			all = append(all, setting{flag, implied})
		case value.Kind() == reflect.Struct:
			all = append(all, settingsOf(value)...)
		case value.Kind() == reflect.Map:
			pairs := map[string]string{}
			for key, item := range value.Seq2() {
				pairs[key.String()] = spell(item)
			}
			for _, column := range slices.Sorted(maps.Keys(pairs)) {
				if strings.Contains(column, "=") {
					all = append(all, setting{flag, "`" + column + "`=" + pairs[column]})
				} else {
					all = append(all, setting{flag, column + "=" + pairs[column]})
				}
			}
		default:
			all = append(all, setting{flag, spell(value)})
		}
	}
	return all
}

func spell(value reflect.Value) string {
	if list, ok := reflect.TypeAssert[[]string](value); ok {
		return strings.Join(list, ",")
	}
	return fmt.Sprint(reflect.Indirect(value).Interface())
}

// warnOfColumns tells if the same formula took in other columns, as a dot does when the table's have changed.
func warnOfColumns(c *cli.Context, like, model *gevreg.Model) {
	if like == nil || model == nil {
		return
	}
	before, _ := like.Settings()
	after, _ := model.Settings()
	old, _ := like.Scorer(gevreg.Scoring{Draws: 1}) // the only error is a failed diagnostic, which comes with one
	fresh, _ := model.Scorer(gevreg.Scoring{Draws: 1})
	for _, change := range []struct {
		verb     string
		has, not []string
	}{{"gains", fresh.Columns(), old.Columns()}, {"loses", old.Columns(), fresh.Columns()}} {
		columns := slices.DeleteFunc(change.has, func(name string) bool {
			return slices.ContainsFunc(change.not, func(other string) bool { return strings.EqualFold(name, other) })
		})
		if len(columns) > 0 && before.Formula == after.Formula {
			command.Remarks(c)("warning", fmt.Sprintf("against %s, the model %s %s", c.String("like"), change.verb, words.QuoteAll(columns)))
		}
	}
}
