package process

import (
	"os"
	"strconv"
	"strings"
)

// Indexes into what stat returns; see proc_pid_stat(5).
const statState, statParent, statStart = 0, 1, 19

// stat returns the fields of /proc/PID/stat after the command's name, which may itself contain spaces and parentheses.
// It returns nil if there is no such process.
func stat(pid int) []string {
	text, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return nil
	}
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

// startTime returns when a process started, in clock ticks since boot. A zombie does not count as running.
func startTime(pid int) (started string, running bool) {
	fields := stat(pid)
	if len(fields) <= statStart {
		return "0", fields != nil
	}
	return fields[statStart], fields[statState] != "Z"
}
