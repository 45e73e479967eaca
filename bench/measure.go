package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A cost is what one run of a program took: its own process, and the Chromes that it started.
type cost struct {
	seconds, cpuSeconds, megabytes                  float64
	chromeCPUSeconds, chromeMegabytes, chromeStarts float64
}

func (c cost) String() string {
	text := fmt.Sprintf("%7.2f s %6.2f s of processor %4.0f MB", c.seconds, c.cpuSeconds, c.megabytes)
	if c.chromeStarts > 0 {
		text += fmt.Sprintf("; Chrome %.1f s of processor, %.0f MB", c.chromeCPUSeconds, c.chromeMegabytes)
	}
	return text
}

// median returns the run that took the median time, with the most memory and Chromes that any took.
func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	middle := costs[len(costs)/2]
	for _, c := range costs {
		middle.megabytes = max(middle.megabytes, c.megabytes)
		middle.chromeStarts = max(middle.chromeStarts, c.chromeStarts)
	}
	return middle
}

const (
	runTimeout              = 30 * time.Minute
	sampleInterval          = 100 * time.Millisecond
	samplesPerMemoryReading = 10 // Chrome's memory is slow to read
)

// measure runs a command and times it. Its processor time and memory, and Chrome's, are sampled from /proc.
func measure(folder string, args []string) (c cost, printed string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), runTimeout)
	defer cancel()
	var text strings.Builder
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir, command.Stdout, command.Stderr = folder, &text, &text
	started := time.Now()
	if err := command.Start(); err != nil {
		return c, "", err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	own := strconv.Itoa(command.Process.Pid)
	chromeCPU := map[string]float64{} // seconds, by PID
	for sample := 0; ; sample++ {
		select {
		case err := <-ended:
			c.seconds = time.Since(started).Seconds()
			for _, spent := range chromeCPU {
				c.chromeCPUSeconds += spent
			}
			return c, text.String(), err
		case <-time.After(sampleInterval):
		}
		c.cpuSeconds = max(c.cpuSeconds, cpuSecondsOf(own))
		c.megabytes = max(c.megabytes, megabytesOf(own, "status", "VmHWM:"))

		descendants := childrenOf(own)
		chromes := len(descendants) // each direct child is a Chrome; the rest are its helpers
		memory := 0.0
		for i := 0; i < len(descendants); i++ {
			pid := descendants[i]
			if _, known := chromeCPU[pid]; !known && i < chromes {
				c.chromeStarts++
			}
			chromeCPU[pid] = max(chromeCPU[pid], cpuSecondsOf(pid))
			descendants = append(descendants, childrenOf(pid)...)
			if sample%samplesPerMemoryReading == samplesPerMemoryReading/2 {
				memory += megabytesOf(pid, "smaps_rollup", "Pss:")
			}
		}
		c.chromeMegabytes = max(c.chromeMegabytes, memory)
	}
}

func read(path string) string {
	text, _ := os.ReadFile(path) // the process may have ended
	return string(text)
}

func childrenOf(pid string) (children []string) {
	files, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, file := range files {
		children = append(children, strings.Fields(read(file))...)
	}
	return children
}

func cpuSecondsOf(pid string) float64 {
	const (
		userField, systemField = 11, 12 // counted from after the command's name; see proc_pid_stat(5)
		ticksPerSecond         = 100
	)
	var user, system float64
	stat := read("/proc/" + pid + "/stat")
	if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) > systemField {
		_, _ = fmt.Sscan(fields[userField]+" "+fields[systemField], &user, &system)
	}
	return (user + system) / ticksPerSecond
}

func megabytesOf(pid, file, label string) float64 {
	var kibibytes float64
	_, rest, _ := strings.Cut(read("/proc/"+pid+"/"+file), "\n"+label)
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}
