package servers

import (
	"os"
	"os/exec"
	"testing"
)

// Temporal is a development server, which keeps its data in memory.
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

// Ask runs a command of the temporal CLI against the server, and returns its JSON output.
func (s Temporal) Ask(args ...string) (string, error) {
	args = append(args, "--address", s.Address, "--output", "json", "--command-timeout", "30s")
	output, err := temporal(args...).CombinedOutput()
	return string(output), err
}

func temporal(args ...string) *exec.Cmd {
	command := exec.Command("temporal", append(args, "--disable-config-file", "--disable-config-env")...)
	command.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1") // the check would use the network
	return command
}
