package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// evict kills the Chrome that has its profile in the folder. It may have been started by a script, and so be no child of ours.
func evict(folder string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// Chrome rewrites its arguments as one text.
		command, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		command = append(bytes.ReplaceAll(command, []byte{0}, []byte{' '}), ' ')
		if bytes.Contains(command, []byte(" --user-data-dir="+folder+" ")) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
		}
	}
}
