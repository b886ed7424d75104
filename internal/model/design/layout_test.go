package design

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func TestLayoutFollowsTheFeatures(t *testing.T) {
	t.Parallel()
	s := must(saved(t, "y,g,x\n0,a,1\n1,b,2\n0,c,4\n1,a,3\n", Request{Formula: "y ~ g + x"}))
	want := []Feature{
		{"g[b]", []Operand{{0, 1, 0}}, 0, 2, 2, true},
		{"g[c]", []Operand{{0, 2, 0}}, 0, 2, 3, true},
		{"x", []Operand{{1, 0, 0}}, 1, 1, 1, false},
	}
	if !reflect.DeepEqual(s.Features(), want) {
		t.Errorf("got %v, want %v", s.Features(), want)
	}
	m := RawModel(s, Family{})
	m.Slopes[2].Center = 10
	if got := m.Parameters().Values([]float64{1, 2, 3, 4, 5}); !slices.Equal(got, []float64{-19, 3, 4, 2, 5}) {
		t.Errorf("the values are %v", got)
	}
}

func TestARecordWithNoBlocksIsRead(t *testing.T) {
	t.Parallel()
	for text, withShape := range map[string]bool{
		`{"names":["Intercept","a","xi"],"indexes":[0,1,2],"center":[0]}`:  true,
		`{"names":["Intercept","a","b"],"indexes":[0,2,1],"center":[0,0]}`: false,
	} {
		var l Layout
		err := json.Unmarshal([]byte(text), &l)
		if shape, estimated := l.Shape(); err != nil || !l.Fits(3) || l.Fits(4) || estimated != withShape || estimated && shape != 2 {
			t.Errorf("%s gave %v, %v", text, l, err)
		}
	}
}
