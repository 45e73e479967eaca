package process

import (
	"os"
	"strconv"
	"strings"
)

func startTime(pid int) (started string, running bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return "0", false
	}
	// The fields after the command's name, which may hold anything; see proc_pid_stat(5).
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const state, start = 0, 19
	if len(fields) <= start {
		return "0", true
	}
	return fields[start], fields[state] != "Z"
}
