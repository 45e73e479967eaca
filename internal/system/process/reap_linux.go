package process

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Reap reaps zombie processes until stop is called, if this is PID 1, as it may be in a container.
// PID 1 inherits Chrome's orphaned helper processes, and nothing else would wait for them.
func Reap() (stop func()) {
	if os.Getpid() != 1 {
		return func() {}
	}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	var reaping sync.WaitGroup
	reaping.Go(func() {
		for range ended {
			for pid := 1; pid > 0; {
				pid, _ = syscall.Wait4(-1, nil, syscall.WNOHANG, nil) // it fails when there is no child
			}
		}
	})
	return func() {
		signal.Stop(ended)
		close(ended)
		reaping.Wait()
	}
}
