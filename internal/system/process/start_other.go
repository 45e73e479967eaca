//go:build !linux

package process

import (
	"errors"
	"os"
	"syscall"
)

// startTime knows only whether the number is in use.
func startTime(pid int) (started string, running bool) {
	found, err := os.FindProcess(pid)
	if err != nil {
		return "0", errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = found.Release() }()
	return "0", !errors.Is(found.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
