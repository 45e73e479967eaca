// Package process gives this process a name by which another can tell later whether it still runs, and cleans up after
// processes that have died. Start with [Self] and [Dead]. It does not start Chrome; package browser does.
//
// A run's lease and Chrome's temporary folder carry their owner's name. If the owner is dead, they can be taken over
// at once, without waiting for a timeout.
package process

import (
	"fmt"
	"hash/fnv"
	"os"
	"strconv"
	"strings"
	"sync"
)

// Self returns this process's name, MACHINE-PID-START, which is safe to use in a file name.
var Self = sync.OnceValue(func() string {
	started, _ := startTime(os.Getpid())
	return fmt.Sprintf("%s-%d-%s", machine(), os.Getpid(), started)
})

// Dead reports whether the process is known to have ended. It is false for a process on another machine
// or in another container, about which nothing can be known.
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
	return !running || started != parts[2] // a different start time means that the PID was reused
}

// machine identifies the host and PID namespace, within which a PID means one process.
var machine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(host + namespace)) // a hash never fails
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
})
