package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

const latency = 20 * time.Millisecond

// The targets. One that is named "of" a peer is the largest allowed ratio of pagedrain's time to that peer's.
const (
	noTarget = 0

	firstRunOfCrawlee  = 0.04
	signedRunOfCrawlee = 0.15 // the list has to be scrolled in Chrome
	rerunOfColly       = 1
	bulkRerunOfColly   = 0.7  // with no latency and no change, where pagedrain writes no record
	rerunOfFloor       = 1.05 // with latency, behind which pagedrain's own work should hide

	maxGrowthForTenTimes = 12  // of the time, for ten times the records: close to linear
	maxMegabytes         = 100 // for a million records
	maxChromeStarts      = 1   // for all the lists of a site
)

var workloads = []struct {
	name, about string
	run         func(*bench) error
}{
	{"first", "2,000 records, 20 a call, 20 ms; discovery included", func(b *bench) error {
		return b.firstRun(shop{records: 2000, latency: latency}, firstRunOfCrawlee)
	}},
	{"signed", "the same with signed calls", func(b *bench) error {
		return b.firstRun(shop{records: 2000, latency: latency, signed: true}, signedRunOfCrawlee)
	}},
	{"latency", "a second run of 50,000 records, 20 ms", func(b *bench) error {
		return b.secondRun(shop{records: 50_000, latency: latency}, rerunOfColly, rerunOfFloor)
	}},
	{"bulk", "a second run of 200,000 records, no latency", func(b *bench) error {
		return b.secondRun(shop{records: 200_000}, bulkRerunOfColly, noTarget)
	}},
	{"churn", "the same, with a tenth of the prices changed", func(b *bench) error {
		return b.secondRun(shop{records: 200_000, day: new(atomic.Int64)}, rerunOfColly, noTarget)
	}},
	{"million", "1,000,000 records against 100,000", (*bench).million},
	{"cards", "20,000 cards against 2,000, in the browser", (*bench).cards},
	{"lists", "50 lists of a site with an API", (*bench).lists},
}

func (b *bench) firstRun(s shop, maxOfCrawlee float64) error {
	costs, err := b.compare(s, b.pagedrain(false), b.node("scroll loop", "scroll.mjs"), b.node("Crawlee", "crawlee.mjs"))
	if err == nil {
		b.checkTarget("pagedrain / Crawlee", costs[0].seconds/costs[2].seconds, maxOfCrawlee)
	}
	return err
}

func (b *bench) secondRun(s shop, maxOfColly, maxOfFloor float64) error {
	costs, err := b.compare(s, b.pagedrain(true), b.colly(), b.floor())
	if err == nil {
		b.checkTarget("pagedrain / Colly + SQLite", costs[0].seconds/costs[1].seconds, maxOfColly)
		b.checkTarget("pagedrain / floor", costs[0].seconds/costs[2].seconds, maxOfFloor)
	}
	return err
}

func (b *bench) million() error {
	for _, rerun := range []bool{false, true} {
		small, large, err := b.atOneAndTenTimes(shop{records: 100_000}, b.pagedrain(rerun))
		if err != nil {
			return err
		}
		b.checkTarget("time", large.seconds/small.seconds, maxGrowthForTenTimes)
		b.checkTarget("megabytes", large.megabytes, maxMegabytes)
	}
	return nil
}

func (b *bench) cards() error {
	program := b.pagedrain(false)
	program.slow = true
	small, large, err := b.atOneAndTenTimes(shop{records: 2000, signed: true}, program)
	if err == nil {
		b.checkTarget("pagedrain's own processor time", large.cpuSeconds/small.cpuSeconds, maxGrowthForTenTimes)
		b.checkTarget("Chrome's processor time", large.chromeCPUSeconds/small.chromeCPUSeconds, maxGrowthForTenTimes)
	}
	return err
}

func (b *bench) atOneAndTenTimes(s shop, p program) (small, large cost, _ error) {
	first, err := b.compare(s, p)
	if err != nil {
		return small, large, err
	}
	s.records *= 10
	second, err := b.compare(s, p)
	if err != nil {
		return small, large, err
	}
	return first[0], second[0], nil
}

func (b *bench) lists() error {
	p := b.pagedrain(false)
	command := p.command
	p.command = func(address string) []string { return command(address + "?shelf=[1-50]") }
	costs, err := b.compare(shop{records: 50 * 200, shelves: 50, latency: latency}, p)
	if err == nil && costs[0].chromeStarts == 0 {
		return errors.New("no Chrome was seen, so the count cannot be trusted")
	} else if err == nil {
		b.checkTarget("Chrome starts", costs[0].chromeStarts, maxChromeStarts)
	}
	return err
}

// checkTarget prints a figure, and whether it stays within its target.
func (b *bench) checkTarget(what string, figure, target float64) {
	verdict := ""
	switch {
	case target == noTarget:
	case figure <= target:
		verdict = fmt.Sprintf("  at most %g: met", target)
	default:
		verdict = fmt.Sprintf("  at most %g: MISSED", target)
		b.missedTarget = true
	}
	fmt.Printf("  %-34s %8.3f%s\n", what, figure, verdict)
}

func (b *bench) pagedrain(rerun bool) program {
	name := "pagedrain"
	if rerun {
		name += ", again"
	}
	return program{name: name, rerun: rerun, command: func(address string) []string {
		return []string{filepath.Join(b.bin, "pagedrain"), "run", address, "--delay", "0s", "-o", output}
	}}
}

func (b *bench) colly() program {
	return program{name: "Colly + SQLite", rerun: true, command: b.apiClient("colly")}
}

func (b *bench) floor() program {
	return program{name: "floor", countsOnly: true, command: b.apiClient("floor")}
}

// apiClient returns the command for a peer that discovers nothing, and is given the API's URL.
func (b *bench) apiClient(peer string) func(string) []string {
	return func(address string) []string {
		return []string{filepath.Join(b.bin, peer), address + "/items?limit=100&after="}
	}
}

func (b *bench) node(name, script string) program {
	here, _ := os.Getwd()
	return program{name: name, slow: true, command: func(address string) []string {
		return []string{"node", filepath.Join(here, script), address, "article.product", b.chrome}
	}}
}
