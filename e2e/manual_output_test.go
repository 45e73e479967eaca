package e2e

import (
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/creack/pty"
)

// followSession runs each "$ command" of a block, and compares its output with the lines below it.
func (f *follower) followSession(session string) {
	f.Helper()
	for _, exchange := range strings.Split("\n"+session, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(exchange, "\n")
		calls := f.callsIn(line)
		if len(calls) != 1 || !f.canRun(calls[0]) {
			f.Fatalf("a console block takes only single commands that can be run: %s", line)
		}
		got := f.outputOf(calls[0])
		if !outputPattern(f.localize(shown)).MatchString(plainOutput(got)) {
			f.Errorf("$ %s\nThe manual shows:\n%s\nThe output is:\n%s", line, shown, got)
		}
	}
}

func (f *follower) outputOf(call shellCall) string {
	f.Helper()
	if call.isOurs() {
		f.supplyInputs(call)
		checkFile := f.expectOutputFile(call)
		output := f.onTerminal(call)
		checkFile()
		return output
	}
	if !slices.Contains([]string{"cat", "head", "curl"}, call.words[0]) {
		f.Fatalf("a console block takes only pagedrain, netcapture, cat, head and curl: %s", call)
	}
	tool := exec.CommandContext(f.Context(), call.words[0], call.words[1:]...)
	tool.Dir, tool.Env = f.folder, []string{} // without the machine's proxy
	output, err := tool.Output()
	if err != nil {
		f.Fatalf("%s: %v", call, err)
	}
	return string(output)
}

// erasedLine is a line of progress that the terminal no longer shows.
var erasedLine = regexp.MustCompile(`[^\n]*\r\x1b\[K`)

// onTerminal returns what a command leaves on a terminal, where it prints tables in place of logs and JSON.
func (f *follower) onTerminal(call shellCall) string {
	f.Helper()
	screen, terminal, err := pty.Open()
	if err != nil {
		f.Fatal(err)
	}
	defer func() { _ = screen.Close() }()
	c := f.commandFor(call)
	c.Stdout, c.Stderr = terminal, terminal
	c.launch()
	_ = terminal.Close()
	_, _ = io.Copy(&c.stderr, screen) // it ends with an error, once the command has closed the terminal
	c.ends(call.status)
	return erasedLine.ReplaceAllString(c.stderr.String(), "")
}

var elapsedTime = regexp.MustCompile(`\b\d+(\.\d+)? m?s\b`)

// plainOutput takes out what differs from run to run: times, and the breaks and padding that follow a port's length.
func plainOutput(output string) string {
	return elapsedTime.ReplaceAllString(strings.Join(strings.Fields(output), " "), "TIME")
}

// outputPattern matches the whole of an output that is shown with "…" for what is left out.
func outputPattern(shown string) *regexp.Regexp {
	parts := strings.Split(plainOutput(shown), "…")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.TrimSpace(part))
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$")
}
