package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// FindChrome finds the processes of the Chrome whose user data is in the folder, and returns a function that kills those
// that are still there. Call it while Chrome runs: a wrapper script may have started Chrome, and its helper processes
// can only be found through their parents.
func FindChrome(folder string) (kill func()) {
	var pids []int
	children := map[string][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// Arguments are separated by NUL, or by spaces once Chrome has rewritten its command line.
		command, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		command = append(bytes.ReplaceAll(command, []byte{0}, []byte{' '}), ' ')
		if bytes.Contains(command, []byte(" --user-data-dir="+folder+" ")) {
			pids = append(pids, pid)
		} else if fields := stat(pid); len(fields) > statParent {
			children[fields[statParent]] = append(children[fields[statParent]], pid)
		}
	}
	started := map[int]string{}
	for i := 0; i < len(pids); i++ { // pids grows, until it has all descendants
		started[pids[i]], _ = startTime(pids[i])
		pids = append(pids, children[strconv.Itoa(pids[i])]...)
	}
	return func() {
		for pid, then := range started {
			if now, running := startTime(pid); running && now == then { // otherwise the PID may have been reused
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
			}
		}
	}
}
