package servers

import (
	"os"
	"os/exec"
	"syscall"
)

// runUnprivileged keeps a command from running as root, which PostgreSQL refuses. It also makes it die with the tests.
func runUnprivileged(command *exec.Cmd) error {
	const nobody = 65534
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Getuid() != 0 {
		return nil
	}
	command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(command.Dir, nobody, nobody)
}
