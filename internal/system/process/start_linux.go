package process

import (
	"os"
	"strconv"
	"strings"
)

// Places in what stat returns; see proc_pid_stat(5).
const statState, statParent, statStart = 0, 1, 19

// stat returns a process's fields after its name, which may hold anything. It is nil if there is no such process.
func stat(pid int) []string {
	text, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return nil
	}
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

func startTime(pid int) (started string, running bool) {
	fields := stat(pid)
	if len(fields) <= statStart {
		return "0", fields != nil
	}
	return fields[statStart], fields[statState] != "Z"
}
