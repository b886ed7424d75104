// Package parallel spreads work over goroutines so that the outcome, errors
// included, does not depend on how they are scheduled.
package parallel

import (
	"cmp"
	"iter"
	"sync"
	"sync/atomic"
)

// For calls work(0) to work(n-1) on up to workers goroutines. After a failure it
// starts no further call, and returns the error with the lowest index.
func For(n, workers int, work func(i int) error) error {
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	failures := make([]error, n)
	run := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if failures[i] = work(i); failures[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	for range min(workers, n) - 1 {
		group.Go(run)
	}
	run()
	group.Wait()
	return cmp.Or(failures...)
}

type outcome[R any] struct {
	result R
	err    error
}

// Map yields work(item) for each item, in the items' order, and stops at the
// first error. It works a few items ahead for each worker, which bounds its memory.
func Map[T, R any](workers int, items iter.Seq2[T, error], work func(T) (R, error)) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		var (
			pending []chan outcome[R]
			group   sync.WaitGroup
		)
		defer group.Wait()
		running := make(chan struct{}, max(workers, 1))
		deliver := func(leave int) bool {
			for ; len(pending) > leave; pending = pending[1:] {
				if done := <-pending[0]; !yield(done.result, done.err) || done.err != nil {
					return false
				}
			}
			return true
		}
		for item, err := range items {
			done := make(chan outcome[R], 1)
			pending = append(pending, done)
			if err != nil {
				done <- outcome[R]{err: err}
				break
			}
			group.Go(func() {
				running <- struct{}{}
				result, err := work(item)
				<-running
				done <- outcome[R]{result, err}
			})
			if !deliver(2 * workers) {
				return
			}
		}
		deliver(0)
	}
}

// Each presents a slice as the input of Map.
func Each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
