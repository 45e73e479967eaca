package servers

import (
	"os"
	"os/exec"
	"testing"
)

// Temporal is a development server, which holds all in memory.
type Temporal struct {
	Address string
	PID     int
}

// StartTemporal starts a server.
func StartTemporal(t testing.TB) Temporal {
	t.Helper()
	port := freePort(t)
	server := Temporal{Address: "127.0.0.1:" + port}
	command := temporal("server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--log-level", "error")
	t.Cleanup(start(t, command, func() error {
		_, err := server.Ask("schedule", "list")
		return err
	}))
	server.PID = command.Process.Pid
	return server
}

// Ask gives a command of Temporal's own, and returns its JSON.
func (s Temporal) Ask(args ...string) (string, error) {
	said, err := temporal(append(args, "--address", s.Address, "--output", "json", "--command-timeout", "30s")...).CombinedOutput()
	return string(said), err
}

func temporal(args ...string) *exec.Cmd {
	command := exec.Command("temporal", append(args, "--disable-config-file", "--disable-config-env")...)
	command.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1") // or it would ask the network
	return command
}
