package main

// This file catches signals where there is something to undo: a job, or a file half written.
// Anywhere else a signal ends the process at once.

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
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

// ignoreBrokenPipe keeps a reader of the messages that has gone, such as head, from ending gevreg.
func ignoreBrokenPipe() (restore func()) {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGPIPE)
	return func() { signal.Stop(caught) }
}
