package gevmodel

import (
	"context"
	"errors"
	"testing"
)

func TestModesStopWithTheContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mustNew(t, Config{Prior: richPrior, Context: ctx}, richRows(50, false)).Modes(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
