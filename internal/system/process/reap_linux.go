package process

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Reap collects ended processes until stop is called, if this is the first process of a container: Chrome's helpers
// then become its children, and would stay as zombies.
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
	return func() { signal.Stop(ended); close(ended); reaping.Wait() }
}
