// Command bench times pagedrain and its peers side by side on loopback, and prints the medians and their ratios.
// Run it with make bench, and start reading at workloads.go.
// It reads /proc, and so needs Linux.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
)

func main() {
	var b bench
	flag.StringVar(&b.bin, "bin", "../bin", "the folder with pagedrain, colly and floor")
	flag.IntVar(&b.rounds, "rounds", 3, "how often each program is timed")
	flag.IntVar(&b.slowRounds, "slow-rounds", 1, "the same for those that take minutes")
	only := flag.String("only", "", "a pattern for the names of the workloads to run")
	flag.Parse()
	log.SetFlags(0)
	wanted, err := regexp.Compile(*only)
	if err == nil {
		err = b.setUp()
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d cores, %s\n", runtime.NumCPU(), runtime.Version())
	for _, w := range workloads {
		if err == nil && wanted.MatchString(w.name) {
			fmt.Printf("\n%s: %s\n", w.name, w.about)
			err = w.run(&b)
		}
	}
	_ = os.RemoveAll(b.folder)
	if err != nil {
		log.Fatal(err)
	} else if b.missedTarget {
		log.Fatal("a target was missed")
	}
}
