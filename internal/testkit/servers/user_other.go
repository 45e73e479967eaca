//go:build !linux

package servers

import "os/exec"

func asServer(*exec.Cmd) error { return nil }
