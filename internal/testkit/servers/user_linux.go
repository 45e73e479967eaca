package servers

import (
	"os"
	"os/exec"
	"syscall"
)

// asServer has a command die with the tests, and not run as root, which PostgreSQL refuses.
func asServer(command *exec.Cmd) error {
	const nobody = 65534
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Getuid() != 0 {
		return nil
	}
	command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(command.Dir, nobody, nobody)
}
