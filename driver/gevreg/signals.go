package main

// This file catches signals where there is something to undo: a job, or a file half written.
// Anywhere else a signal ends the process at once.

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/gevreg/gevreg/internal/base/parallel"
)

var errInterrupted = errors.New("interrupted; nothing was saved")

// catchingSignals gives work a context that a signal cancels.
func catchingSignals(work func(ctx context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// uninterrupted lets brief work, such as saving, finish.
func uninterrupted(work func() error) error {
	return catchingSignals(func(context.Context) error { return work() })
}

// until returns when work does or ctx is done, for work that may not be watching ctx.
func until(ctx context.Context, work func() error) (err error) {
	for _, err = range parallel.Until(ctx, func(yield func(struct{}, error) bool) { yield(struct{}{}, work()) }) {
	}
	return err
}

// ignoreBrokenPipe keeps a reader of the messages that has gone, such as head, from ending gevreg.
func ignoreBrokenPipe() (restore func()) {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGPIPE)
	return func() { signal.Stop(caught) }
}
