// Package servers is for tests. It starts PostgreSQL and Temporal on loopback, and stops them when the test ends.
// make test-fleet installs both.
package servers

import (
	"net"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// start starts a server, and waits until it is ready. stop ends it as Ctrl-C would.
func start(t testing.TB, server *exec.Cmd, ready func() error) (stop func()) {
	t.Helper()
	var said strings.Builder
	server.Stdout, server.Stderr, server.WaitDelay = &said, &said, 10*time.Second
	if err := server.Start(); err != nil {
		t.Fatalf("%v; make test-fleet installs it", err)
	}
	stop = func() {
		_ = server.Process.Signal(syscall.SIGINT)
		overdue := time.AfterFunc(20*time.Second, func() { _ = server.Process.Kill() })
		_ = server.Wait()
		overdue.Stop()
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err := ready(); err == nil {
			return stop
		} else if time.Now().After(deadline) {
			stop()
			t.Fatalf("%s is not ready: %v\n%s", server.Path, err, &said)
		}
	}
}
