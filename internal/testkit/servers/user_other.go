//go:build !linux

package servers

import "os/exec"

func runUnprivileged(*exec.Cmd) error { return nil }
