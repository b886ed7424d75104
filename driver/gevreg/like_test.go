package main

import (
	"reflect"
	"slices"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func TestEverySavedSettingHasItsFlag(t *testing.T) {
	var visit func(reflect.Type)
	visit = func(options reflect.Type) {
		for field := range options.Fields() {
			name, _ := command.FlagOf(field.Name)
			if field.Type.Kind() == reflect.Struct {
				visit(field.Type)
			} else if !slices.ContainsFunc(fitCommand().Flags, func(f cli.Flag) bool { return f.Names()[0] == name }) {
				t.Errorf("%s has no flag --%s, so --like cannot repeat it; list its flag in oddFlags", field.Name, name)
			}
		}
	}
	visit(reflect.TypeFor[gevreg.Settings]())
}
