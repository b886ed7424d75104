package hadoop

// This file watches a job that is not advancing. One that waits its turn is shown to be
// waiting, for as long as it takes; one whose masters have died is given up.

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gevreg/gevreg/internal/data/store"
)

const (
	// answerLimit is how long a master may take to accept a connection, and then to reply.
	answerLimit = 4 * time.Second
	// A wait is first mentioned after firstMention, and then at gaps that double up to longestGap.
	firstMention = 20 * time.Second
	longestGap   = 10 * time.Minute
)

// every calls f at an interval until the context is done.
func every(ctx context.Context, interval time.Duration, f func()) {
	for ticks := time.Tick(interval); ; f() {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

func (e *Engine) showWaiting(ctx context.Context, r *report) {
	var last stage
	var due time.Duration
	every(ctx, time.Second, func() {
		waited, stage := r.waiting()
		if stage != last {
			last, due = stage, firstMention
		}
		if waited < firstMention {
			return
		}
		status := fmt.Sprintf("%s: waiting for %s, %v so far", r.title, stage, waited.Truncate(time.Second))
		r.board.Set(status)
		if waited < due {
			return
		}
		if stage == queued {
			status += e.whyQueued(ctx, r)
		}
		if due == firstMention {
			status += "; Ctrl-C stops it"
		}
		due += min(due, longestGap)
		if _, now := r.waiting(); now == stage && ctx.Err() == nil {
			r.say(status)
		}
	})
}

// diagnostics matches the scheduler's note in YARN's report on an application, without its date and its figures.
var diagnostics = regexp.MustCompile(`(?m)^\s*Diagnostics : (?:\[[^]]*\] )?(\S.*?)\s*(?:Details :.*)?$`)

// whyQueued asks YARN, since the client's log is the same for a full queue and for a slow start.
func (e *Engine) whyQueued(ctx context.Context, r *report) string {
	ctx, cancel := context.WithTimeout(ctx, killLimit)
	defer cancel()
	status, _ := e.command(ctx, "yarn", "application", "-status", r.application()).Output() // the wait is shown without it
	if found := diagnostics.FindSubmatch(status); found != nil {
		return " (YARN: " + tidy(string(found[1])) + ")"
	}
	return ""
}

// guard gives up where Hadoop's client would wait for a quarter of an hour, or for ever.
func (e *Engine) guard(ctx context.Context, abort context.CancelCauseFunc) {
	answered := time.Now()
	every(ctx, 2*time.Second, func() {
		if err := e.checkMasters(); err == nil {
			answered = time.Now()
		} else if time.Since(answered) > e.Wait {
			abort(err)
		}
	})
}

// checkMasters fails unless a ResourceManager and a NameNode each answer.
func (e *Engine) checkMasters() error {
	if !e.install.onYARN {
		return nil
	}
	if server, _ := store.Cut(e.scratch); server != "" {
		if err := reach("NameNode", "HDFS", e.install.NameNodes(strings.TrimPrefix(server, "hdfs://"))); err != nil {
			return err
		}
	}
	return reach("ResourceManager", "YARN", e.install.ResourceManagers())
}

func reach(daemon, service string, addresses []string) error {
	if slices.ContainsFunc(addresses, answers) {
		return nil
	}
	return fmt.Errorf("the %s at %s %w; check that %s is running, and its address in Hadoop's site files", daemon, strings.Join(addresses, " or "), store.ErrUnreachable, service)
}

// answers says nothing, and waits for the daemon to hang up in turn. A frozen one
// still accepts connections, since the kernel does that for it.
func answers(address string) bool {
	conn, err := net.DialTimeout("tcp", address, answerLimit)
	if err != nil {
		return false
	}
	defer conn.Close()
	if err = errors.Join(conn.SetDeadline(time.Now().Add(answerLimit)), conn.(*net.TCPConn).CloseWrite()); err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	return !errors.Is(err, os.ErrDeadlineExceeded)
}
