package hadoop

// This file runs Hadoop's client for one job, and kills the job if it must not go on.

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

const killLimit = 20 * time.Second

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
	login, _ := e.install.login() // submit reports a ticket that has run out
	command.Env = append(command.Env, login...)
	isolate(command)
	return command
}

// submit returns when the job has succeeded, failed or been killed.
func (e *Engine) submit(r *report, arguments []string) error {
	if _, err := e.install.login(); err != nil { // it may have expired since the last job
		return err
	}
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
		go e.guard(ctx, abort)
		go e.showWaiting(ctx, r)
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
	if _, expired := e.install.login(); !r.ended { // the client gave up, and Java does not say that the ticket is why
		cause = cmp.Or(cause, expired)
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
