package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const output = "out.jsonl"

type bench struct {
	bin, chrome, folder string
	rounds, slowRounds  int
	missedTarget        bool
}

// setUp finds Chrome and makes the working folder.
func (b *bench) setUp() (err error) {
	for _, name := range []string{"chromium-headless-shell", "chromium", "google-chrome"} { // in pagedrain's own order
		if b.chrome == "" {
			b.chrome, _ = exec.LookPath(name)
		}
	}
	if b.chrome == "" {
		return errors.New("there is no Chrome")
	}
	if b.bin, err = filepath.Abs(b.bin); err == nil {
		b.folder, err = os.MkdirTemp("", "bench")
	}
	return err
}

// A program is pagedrain or one of its peers. It writes each record as a line of the output file.
type program struct {
	name       string
	command    func(address string) []string
	rerun      bool // it is timed on the database of an earlier run
	slow       bool // it takes minutes, and so gets fewer rounds
	countsOnly bool // it writes no records, and prints how many it got
}

// compare runs the programs in turn, round after round, and returns the median costs of each.
func (b *bench) compare(s shop, programs ...program) (medians []cost, _ error) {
	server := httptest.NewServer(s)
	defer server.Close()
	costs := make([][]cost, len(programs))
	for round := range max(b.rounds, b.slowRounds) {
		for i, p := range programs {
			if round >= b.roundsFor(p) {
				continue
			}
			c, err := p.runRound(round, filepath.Join(b.folder, strconv.Itoa(i)), server.URL+"/catalog", s)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
			costs[i] = append(costs[i], c)
		}
	}
	for i, p := range programs {
		medians = append(medians, median(costs[i]))
		fmt.Printf("  %-16s %9d records %s\n", p.name, s.records, medians[i])
	}
	return medians, nil
}

func (b *bench) roundsFor(p program) int {
	if p.slow {
		return b.slowRounds
	}
	return b.rounds
}

// runRound times the program once. It starts from an empty folder, unless it is a rerun,
// for which the first round fills the database with a run that is not timed.
func (p program) runRound(round int, folder, address string, s shop) (cost, error) {
	if round == 0 || !p.rerun {
		if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
			return cost{}, err
		}
	}
	if round == 0 && p.rerun {
		if _, err := p.run(folder, address, s); err != nil {
			return cost{}, err
		}
	}
	return p.run(folder, address, s)
}

var serial = regexp.MustCompile(`No\. (\d+)`)

// run runs the program, and checks that it has brought each record once, with its price.
func (p program) run(folder, address string, s shop) (cost, error) {
	if s.day != nil {
		s.day.Add(1)
	}
	_ = os.Remove(filepath.Join(folder, output))
	c, printed, err := measure(folder, p.command(address))
	wrongCount := p.countsOnly && strings.TrimSpace(printed) != strconv.Itoa(s.records)
	if err != nil || wrongCount {
		return c, errors.Join(err, fmt.Errorf("it said: %s", printed))
	}
	if p.countsOnly {
		return c, nil
	}
	return c, checkOutput(filepath.Join(folder, output), s)
}

func checkOutput(path string, s shop) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	timesSeen, lines := make([]int, s.records), bufio.NewScanner(file)
	for lines.Scan() {
		n := s.records // out of range, for a line without a serial number
		if found := serial.FindSubmatch(lines.Bytes()); found != nil {
			n, _ = strconv.Atoi(string(found[1]))
		}
		if n >= s.records || !bytes.Contains(lines.Bytes(), []byte(s.priceOf(n))) {
			return fmt.Errorf("it wrote %s", lines.Bytes())
		}
		timesSeen[n]++
	}
	if n := slices.IndexFunc(timesSeen, func(times int) bool { return times != 1 }); n >= 0 {
		return fmt.Errorf("it has record %d %d times", n, timesSeen[n])
	}
	return lines.Err()
}
