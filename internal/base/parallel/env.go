package parallel

// This file holds what a caller lends to long work, and the ways to stop it.

import (
	"cmp"
	"context"
	"iter"
	"runtime"

	"github.com/gevreg/gevreg/internal/base/progress"
)

// Env is what long work needs from its caller. None of it changes a result.
type Env struct {
	Context context.Context
	// Workers is how many goroutines to keep busy.
	Workers  int
	Progress *progress.Board
	// Memory, unless it is 0, is the bytes past which work that cannot spill is refused.
	Memory int64
}

// OrDefault fills in what is not set: no cancellation, and every core. A nil Env has nothing set.
func (e *Env) OrDefault() Env {
	set := cmp.Or(e, &Env{})
	return Env{cmp.Or(set.Context, context.Background()), cmp.Or(max(set.Workers, 0), runtime.GOMAXPROCS(0)), set.Progress, set.Memory}
}

// Err is the context's error, for a long loop to poll.
func (e Env) Err() error {
	if e.Context == nil {
		return nil
	}
	return e.Context.Err()
}

// For is the function For on e's workers. It starts no call once the context is done.
func (e Env) For(n int, work func(i int) error) error {
	return For(n, e.Workers, func(i int) error {
		if err := e.Err(); err != nil {
			return err
		}
		return work(i)
	})
}

// Until yields the items until ctx is done, and then its error. It does not wait for an item
// that is on its way, since a read from a pipe may never return.
func Until[T any](ctx context.Context, items iter.Seq2[T, error]) iter.Seq2[T, error] {
	if ctx.Done() == nil {
		return items
	}
	return func(yield func(T, error) bool) {
		passed, more := make(chan outcome[T], 1), make(chan bool, 1)
		defer close(more)
		go func() {
			defer close(passed)
			for item, err := range items {
				if passed <- (outcome[T]{item, err}); !<-more {
					return
				}
			}
		}()
		for {
			next, open := outcome[T]{}, false
			select {
			case next, open = <-passed:
			case <-ctx.Done():
			}
			if ctx.Err() != nil {
				yield(*new(T), ctx.Err())
				return
			}
			if !open {
				return
			}
			if !yield(next.result, next.err) {
				more <- false
				<-passed // the items have let go of their files
				return
			}
			more <- true
		}
	}
}
