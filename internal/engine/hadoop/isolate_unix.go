//go:build unix

package hadoop

import (
	"os/exec"
	"syscall"
)

// isolate gives the client a process group. Ctrl-C then reaches only gevreg, which
// knows the job's id, and cancelling also ends the tasks of the local runner.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
