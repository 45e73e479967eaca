package cli

import (
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"testing"

	"github.com/pagedrain/pagedrain/internal/system/term"
)

func TestOnlyAClosedOutputIsNoFailure(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	_ = reader.Close()
	_, closedOutput := writer.WriteString("a record")
	lostDatabase := &net.OpError{Op: "write", Net: "tcp", Err: os.NewSyscallError("write", syscall.EPIPE)}

	a := &app{stderr: term.Stream{Writer: io.Discard}}
	for failure, want := range map[error]int{closedOutput: 0, lostDatabase: 1} {
		if got := a.exitStatus("pagedrain", fmt.Errorf("exporting: %w", failure)); got != want {
			t.Errorf("%v: got status %d, want %d", failure, got, want)
		}
	}
}
