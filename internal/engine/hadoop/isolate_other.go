//go:build !unix

package hadoop

import "os/exec"

func isolate(*exec.Cmd) {}
