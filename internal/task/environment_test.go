package task

import (
	"bufio"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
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

func TestOnlyTheLastAttemptIsNotRetried(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]bool{"attempt_17_0001_m_000002_0": true, "attempt_17_0001_m_000002_3": false, "attempt_local5_0001_m_000002_0": false, "": false} {
		env, err := ReadEnvironment(func(name string) string {
			return map[string]string{"mapreduce_task_attempt_id": id, "mapreduce_map_maxattempts": "4", "mapreduce_task_output_dir": "file:/a b/c"}[name]
		})
		if err != nil || env.Retried != want || env.Output != "/a b/c" {
			t.Errorf("%s: %+v, %v", id, env, err)
		}
	}
}

func TestBareMapperRefusesWhatLosesRows(t *testing.T) {
	t.Parallel()
	for _, env := range []Environment{{Maps: 1, Input: "hdfs://master/rows.csv.bz2"}, {Maps: 1, LongestLine: 1000}} {
		if err := (&Mapper{Env: env}).Run(strings.NewReader("0,1\n1,2\n"), io.Discard); err == nil || notice.Of(err).Code != LossyReader {
			t.Errorf("%+v: %v", env, err)
		}
	}
	if err := (Environment{LongestLine: math.MaxInt32}).checkLines(); err != nil {
		t.Error(err)
	}
}
