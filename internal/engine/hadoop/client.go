package hadoop

// This file runs Hadoop's client for one job, and kills the job if it must not go on.

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

const (
	dialLimit = 4 * time.Second
	killLimit = 20 * time.Second
)

// command makes the client log at the level that report reads.
func (e *Engine) command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, e.install.program(program), arguments...)
	command.Dir = e.work
	command.Env = append(command.Environ(), "HADOOP_ROOT_LOGGER=INFO,console")
	for name, absolute := range map[string]string{"HADOOP_HOME": e.install.Home, "HADOOP_CONF_DIR": e.install.Folder} {
		if os.Getenv(name) != "" {
			command.Env = append(command.Env, name+"="+absolute)
		}
	}
	isolate(command)
	return command
}

// submit returns when the job has succeeded, failed or been killed.
func (e *Engine) submit(r *report, arguments []string) error {
	ctx, abort := context.WithCancelCause(e.env.Context)
	defer abort(nil)
	client := e.command(ctx, "hadoop", arguments...)
	log, err := client.StderrPipe()
	if err == nil {
		client.Stdout = client.Stderr
		err = client.Start()
	}
	if err != nil {
		return notice.New(NoHadoop, "cannot start Hadoop's client: %w", err)
	}
	if e.install.onYARN {
		go e.guard(ctx, abort, r, e.passes == 1)
	}
	for lines := bufio.NewReader(log); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		r.read(line)
	}
	err = client.Wait()
	cause := context.Cause(ctx)
	abort(nil)
	if err == nil {
		return e.env.Err()
	}
	if id := r.unfinishedJob(); id != "" && e.install.onYARN { // it outlives its client
		e.kill(id, cause)
	}
	return cmp.Or(cause, r.failure(err, e.install))
}

// kill asks the application master first, so that its tasks have stopped writing when it returns.
func (e *Engine) kill(id string, cause error) {
	limit := killLimit
	if errors.Is(cause, store.ErrUnreachable) { // it will probably fail
		limit /= 2
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	arguments := []string{"job"}
	for _, property := range e.Properties {
		arguments = append(arguments, "-D", property)
	}
	if e.command(ctx, "mapred", append(arguments, "-kill", id)...).Run() == nil {
		e.Say("killed " + id)
	} else {
		e.Say(fmt.Sprintf("warning: %s may still be running; stop it with: mapred job -kill %s", id, id))
	}
}

// hasContainer matches YARN's report on an application whose master has been given a container.
var hasContainer = regexp.MustCompile(`\sState : (RUNNING|FINISHED)|assigned a container for AM|AM container is launched`)

// scheduled tells a job that is slow to start, on a busy worker, from one that is still in
// its queue. The client's log is the same for both.
func (e *Engine) scheduled(ctx context.Context, r *report) bool {
	ctx, cancel := context.WithTimeout(ctx, killLimit)
	defer cancel()
	status, _ := e.command(ctx, "yarn", "application", "-status", r.application()).Output() // with no answer, the log's word stands
	_, now := r.waiting()
	return now != queued || hasContainer.Match(status)
}

// guard gives up where Hadoop's client would wait for a quarter of an hour, or for ever.
// Once one job has run, the queue is known to work, and later ones wait their turn.
func (e *Engine) guard(ctx context.Context, abort context.CancelCauseFunc, r *report, first bool) {
	answered, warned := time.Now(), stage("")
	for ticks := time.Tick(2 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if err := e.checkMasters(); err == nil {
			answered = time.Now()
		} else if time.Since(answered) > e.Wait {
			abort(err)
		}
		switch waited, stage := r.waiting(); {
		case waited < e.Wait || time.Since(answered) > time.Second:
		case stage == queued && warned != queued && e.scheduled(ctx, r):
			r.start()
		case stage == queued && first:
			abort(notice.New(NotScheduled, "%s was not scheduled within %v, as its queue has no room or the cluster has no live workers; see yarn node -list", r.title, e.Wait))
		case stage != warned:
			warned = stage
			e.Say(fmt.Sprintf("%s: %s after %v; still waiting, and Ctrl-C stops it", r.title, stage, e.Wait))
		}
	}
}

// checkMasters fails unless a ResourceManager and a NameNode each accept a connection.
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
	for _, address := range addresses {
		if conn, err := net.DialTimeout("tcp", address, dialLimit); err == nil {
			return conn.Close()
		}
	}
	return fmt.Errorf("the %s at %s %w; check that %s is running, and its address in Hadoop's site files", daemon, strings.Join(addresses, " or "), store.ErrUnreachable, service)
}
