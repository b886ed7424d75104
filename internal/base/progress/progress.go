// Package progress carries a running commentary from the work to whoever shows it.
package progress

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gevreg/gevreg/internal/base/words"
)

// Board holds the latest status. It never holds users' text, since it may be
// written on one of Hadoop's reporter lines. A nil Board discards what it is told.
type Board struct {
	// Notify, unless it is nil, gets each new status, one call at a time. The work waits for it.
	Notify func(status string)

	mutex  sync.Mutex
	status atomic.Pointer[string]
}

// Set replaces the status.
func (b *Board) Set(status string) {
	if b == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.status.Store(&status); b.Notify != nil {
		b.Notify(status)
	}
}

// Within returns a board whose statuses appear on this one, after a sentence that names the stage.
func (b *Board) Within(stage string) *Board {
	return &Board{Notify: func(status string) { b.Set(stage + ". " + status) }}
}

// Counter returns a function, safe for concurrent use, that adds to the work done
// and shows it as a percentage of total.
func (b *Board) Counter(task string, total int) (add func(n int)) {
	var done atomic.Int64
	b.Set(task)
	return func(n int) {
		after := int(done.Add(int64(n)))
		if percent := 100 * after / max(total, 1); percent != 100*(after-n)/max(total, 1) {
			b.Set(fmt.Sprintf("%s: %d%%", task, min(percent, 100)))
		}
	}
}

// Draws is a Counter for chains that may have some draws already. It then names the new goal, as the percentage falls.
func (b *Board) Draws(done, goal int) (add func(n int)) {
	task := "Sampling"
	if done > 0 {
		task = "Sampling on to " + words.Count(goal, "draw")
	}
	add = b.Counter(task, goal)
	add(done)
	return add
}

// Watch calls show with the status at each tick of a timer, however busy or blocked
// the work is. Once stop has returned there are no more calls.
func (b *Board) Watch(interval time.Duration, show func(status string)) (stop func()) {
	ticker, stopped := time.NewTicker(interval), make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer ticker.Stop()
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				if status := b.status.Load(); status != nil {
					show(*status)
				}
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopped)
		watcher.Wait()
	})
}

// Log writes the status as whole lines, for a file. A short run writes none, and in a long one they grow rarer.
func (b *Board) Log(w io.Writer, program string) (stop func()) {
	const leastGap, mostGap = 4 * time.Second, time.Minute
	began, due := time.Now(), leastGap
	return b.Watch(time.Second, func(status string) {
		if spent := time.Since(began).Round(time.Second); spent >= due {
			due = spent + min(max(spent/2, leastGap), mostGap)
			_, _ = fmt.Fprintf(w, "%s: %s (%.0f s)\n", program, status, spent.Seconds()) // a full log is no reason to stop
		}
	})
}
