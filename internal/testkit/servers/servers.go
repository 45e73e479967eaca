// Package servers starts PostgreSQL and Temporal on loopback for a test, and stops them when the test ends.
// Start with [Database], [StartPostgres] or [StartTemporal]. It installs neither server; make test-fleet does.
package servers

import (
	"math/rand/v2"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The deadlines are generous, for a machine that is busy with other tests.
const (
	startTimeout  = time.Minute
	pollInterval  = 50 * time.Millisecond
	stopTimeout   = 20 * time.Second // then the server is killed
	outputTimeout = 10 * time.Second // for the server's children to close its output
)

// freePort returns a port for a server that will listen a little later. It lies below the ports that systems hand out
// by themselves, since any outgoing connection could take one of those meanwhile.
func freePort(t testing.TB) string {
	const first, count, maxTries = 12000, 20000, 100
	for range maxTries {
		port := strconv.Itoa(first + rand.IntN(count))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			_ = listener.Close()
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

// start starts a server, and waits until it is ready. stop ends it as Ctrl-C would.
func start(t testing.TB, server *exec.Cmd, ready func() error) (stop func()) {
	t.Helper()
	var output strings.Builder
	server.Stdout, server.Stderr = &output, &output
	server.WaitDelay = outputTimeout
	if err := server.Start(); err != nil {
		t.Fatalf("%v; make test-fleet installs it", err)
	}
	stop = func() {
		_ = server.Process.Signal(syscall.SIGINT)
		overdue := time.AfterFunc(stopTimeout, func() { _ = server.Process.Kill() })
		_ = server.Wait()
		overdue.Stop()
	}
	for deadline := time.Now().Add(startTimeout); ; time.Sleep(pollInterval) {
		if err := ready(); err == nil {
			return stop
		} else if time.Now().After(deadline) {
			stop()
			t.Fatalf("%s is not ready: %v\n%s", server.Path, err, &output)
		}
	}
}
