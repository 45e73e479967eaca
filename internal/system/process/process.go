// Package process names this process so that another can tell later whether it still runs.
// Runs and Chrome's folders are held by such names, and a dead holder's are taken over at once.
package process

import (
	"fmt"
	"hash/fnv"
	"os"
	"strconv"
	"strings"
	"sync"
)

// Self is this process's name. It is fit for a file name.
var Self = sync.OnceValue(func() string {
	started, _ := startTime(os.Getpid())
	return fmt.Sprintf("%s-%d-%s", machine(), os.Getpid(), started)
})

// Dead reports whether the process is known to have ended. Of one on another machine, or in another container,
// nothing is known.
func Dead(name string) bool {
	parts := strings.Split(name, "-")
	if len(parts) != 3 || parts[0] != machine() {
		return false
	}
	pid, err := strconv.Atoi(parts[1])
	if err != nil {
		return false
	}
	started, running := startTime(pid)
	return !running || started != parts[2] // the number may have been given to a new process
}

// machine names the set of processes that share their numbers.
var machine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(host + namespace)) // a hash never fails
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
})
