package parallel

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestForReportsTheLowestFailure(t *testing.T) {
	t.Parallel()
	err := For(100, 8, func(i int) error {
		if i == 20 {
			time.Sleep(10 * time.Millisecond)
		}
		if i >= 20 {
			return fmt.Errorf("item %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "item 20" {
		t.Errorf("got %v", err)
	}
}

func TestMapKeepsOrderAndStopsAtAnError(t *testing.T) {
	t.Parallel()
	failure := errors.New("negative")
	var got []int
	var last error
	for v, err := range Map(3, Each([]int{9, 1, 5, 0, -1, 2}), func(v int) (int, error) {
		time.Sleep(time.Duration(v) * time.Millisecond)
		if v < 0 {
			return v, failure
		}
		return 2 * v, nil
	}) {
		got, last = append(got, v), err
	}
	if !slices.Equal(got, []int{18, 2, 10, 0, -1}) || !errors.Is(last, failure) {
		t.Errorf("got %v, then %v", got, last)
	}
}

func TestUntilLetsGoOfItsItems(t *testing.T) {
	t.Parallel()
	released := false
	for range Until(t.Context(), func(yield func(int, error) bool) {
		defer func() { released = true }()
		for yield(0, nil) {
		}
	}) {
		break
	}
	if !released {
		t.Error("the items are still running")
	}
}
