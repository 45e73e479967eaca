package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// Tenants notes the processes of the Chrome that has its profile in the folder, and returns a function that kills those
// that are left. Call it while Chrome runs: a script may have started it, and its helpers are known only by their parents.
func Tenants(folder string) (kill func()) {
	var pids []int
	children := map[string][]int{}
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
			pids = append(pids, pid)
		} else if fields := stat(pid); len(fields) > statParent {
			children[fields[statParent]] = append(children[fields[statParent]], pid)
		}
	}
	started := map[int]string{}
	for i := 0; i < len(pids); i++ {
		started[pids[i]], _ = startTime(pids[i])
		pids = append(pids, children[strconv.Itoa(pids[i])]...)
	}
	return func() {
		for pid, then := range started {
			if now, running := startTime(pid); running && now == then { // the number may have been given to a new process
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
			}
		}
	}
}
