//go:build !linux

package process

import (
	"errors"
	"os"
	"syscall"
)

// startTime can only tell whether the PID is in use, so a reused PID passes for the old process.
func startTime(pid int) (started string, running bool) {
	found, err := os.FindProcess(pid)
	if err != nil {
		return "0", errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = found.Release() }()
	return "0", !errors.Is(found.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
