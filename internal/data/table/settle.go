package table

// This file gives a place in a split its line in the file, once the splits' lengths are known.

import (
	"reflect"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// SettlePlaces makes every Place that a value would write as JSON count from the start
// of its file, given the lines of its file that come before each split.
func SettlePlaces[T any](value *T, linesBefore []int64) { settle(reflect.ValueOf(value), linesBefore) }

func settle(v reflect.Value, linesBefore []int64) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		settle(v.Elem(), linesBefore)
	case v.Type() == reflect.TypeFor[notice.Place]():
		if p, _ := reflect.TypeAssert[*notice.Place](v.Addr()); p.Split > 0 && p.Split <= len(linesBefore) {
			p.Line, p.Split = p.Line+linesBefore[p.Split-1], 0
		}
	case kind == reflect.Struct:
		for field, inner := range v.Fields() {
			if (field.IsExported() || field.Anonymous && inner.Kind() == reflect.Struct) && field.Tag.Get("json") != "-" {
				settle(inner, linesBefore)
			}
		}
	case (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() > reflect.Complex128: // numbers hold no place
		for i := range v.Len() {
			settle(v.Index(i), linesBefore)
		}
	case kind == reflect.Map:
		for key, inner := range v.Seq2() {
			copied := reflect.New(inner.Type()).Elem() // a map's values cannot be changed in place
			copied.Set(inner)
			settle(copied, linesBefore)
			v.SetMapIndex(key, copied)
		}
	}
}
