package task

import (
	"bufio"
	"io"
	"testing"
	"time"

	"github.com/gevreg/gevreg/internal/base/progress"
)

func TestHeartbeatGoesOnWhileTheTaskIsSilent(t *testing.T) {
	heard, stderr := io.Pipe()
	defer Heartbeat(stderr, &progress.Board{}, time.Millisecond)()
	lines := bufio.NewScanner(heard)
	for range 3 {
		if !lines.Scan() || lines.Text() != "reporter:status:Reading" {
			t.Errorf("got %q", lines.Text())
		}
	}
	if err := heard.Close(); err != nil {
		t.Fatal(err)
	}
}
