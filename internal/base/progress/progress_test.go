package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func logOf(t *testing.T, work func(*Board)) string {
	t.Helper()
	var log strings.Builder
	synctest.Test(t, func(*testing.T) {
		board := &Board{}
		defer board.Log(&log, "gevreg")()
		board.Set("Reading")
		work(board)
	})
	return log.String()
}

func TestOnlyALongRunIsLogged(t *testing.T) {
	if log := logOf(t, func(*Board) { time.Sleep(3900 * time.Millisecond) }); log != "" {
		t.Errorf("a short run wrote %q", log)
	}
	log := logOf(t, func(board *Board) {
		time.Sleep(5500 * time.Millisecond)
		board.Counter("Sampling", 4)(1)
		time.Sleep(14 * time.Second)
	})
	if want := "gevreg: Reading (4 s)\ngevreg: Sampling: 25% (8 s)\ngevreg: Sampling: 25% (12 s)\ngevreg: Sampling: 25% (18 s)\n"; log != want {
		t.Errorf("a long run wrote %q", log)
	}
	if lines := strings.Count(logOf(t, func(*Board) { time.Sleep(time.Hour) }), "\n"); lines < 60 || lines > 70 {
		t.Errorf("an hour took %d lines", lines)
	}
}

func TestAPercentageFallsOnlyUnderANewName(t *testing.T) {
	var shown []string
	board := &Board{Notify: func(status string) { shown = append(shown, status) }}
	board.Draws(0, 1000)(1000)
	board.Draws(1000, 2000)
	board.Within("Again").Draws(0, 1000)(100)
	want := "Sampling|Sampling: 100%|Sampling on to 2,000 draws|Sampling on to 2,000 draws: 50%|Again. Sampling|Again. Sampling: 10%"
	if got := strings.Join(shown, "|"); got != want {
		t.Errorf("got %s", got)
	}
}
