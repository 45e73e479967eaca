package e2e

import (
	"io"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/creack/pty"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A shellCall is one program and its arguments, from a script in the manual.
type shellCall struct {
	words  []string
	status int // that it should exit with
}

var statusComment = regexp.MustCompile(`#.*exit status (\d+)\s*$`)

// callsIn returns every call of a script, also those in pipes and loops. Shell variables are empty.
func (f *follower) callsIn(script string) (calls []shellCall) {
	f.Helper()
	script = f.localize(script)
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		f.Fatalf("this is no shell script: %v\n%s", err, script)
	}
	lines := strings.Split(script, "\n")
	runNothing := &expand.Config{
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil },
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if expression, ok := node.(*syntax.CallExpr); ok {
			var call shellCall
			if call.words, err = expand.Fields(runNothing, expression.Args...); err != nil {
				f.Fatalf("%v\n%s", err, script)
			}
			if comment := statusComment.FindStringSubmatch(lines[node.End().Line()-1]); comment != nil {
				call.status, _ = strconv.Atoi(comment[1])
			}
			if len(call.words) > 0 {
				call.words[0] = path.Base(call.words[0])
				calls = append(calls, call)
			}
		}
		return true
	})
	return calls
}

func (c shellCall) isOurs() bool { return c.words[0] == "pagedrain" || c.words[0] == "netcapture" }

func (c shellCall) String() string { return strings.Join(c.words, " ") }

// wrappedCall finds our command line inside that of Docker or of an assistant.
var wrappedCall = regexp.MustCompile(`^(?:docker (?:compose )?run .*?|.* exec (?:-\S+ )*pagedrain |.* -- )(pagedrain .*)`)

func (f *follower) followScript(script string) {
	f.Helper()
	for _, call := range f.callsIn(script) {
		wrapped := wrappedCall.FindStringSubmatch(call.String())
		switch {
		case wrapped != nil:
			f.checkFlags(shellCall{words: strings.Fields(wrapped[1])})
		case !call.isOurs():
		case !f.canRun(call):
			f.checkFlags(call)
		case call.words[0] == "pagedrain" && slices.Index(call.words, "serve") == 1:
			f.startAndStop(call, "--listen", "serving")
		case slices.Contains(call.words, "--serve"):
			f.startAndStop(call, "--serve", "The shop is at")
		default:
			f.supplyInputs(call)
			f.commandFor(call).launch().ends(call.status)
			f.checkOutputFile(call)
		}
	}
}

var (
	// These need a window, a daemon, a fleet, a proxy or another Chrome.
	needsMoreThanASite = regexp.MustCompile(`^pagedrain (auth|health)\b| --(headed|temporal|proxy|browser)\b`)
	// These name a file that the reader brings.
	broughtFile = regexp.MustCompile(`--config (\S+)|^(?:netcapture|pagedrain inspect) (\S+\.(?:har|html|mhtml|snapshot))\b`)
)

func (f *follower) canRun(call shellCall) bool {
	for _, file := range broughtFile.FindAllStringSubmatch(call.String(), -1) {
		if !f.has(file[1] + file[2]) {
			return false
		}
	}
	return !needsMoreThanASite.MatchString(call.String()) && f.staysLocal(call.String())
}

// checkFlags has the program parse a command line. With --help, an unknown command, flag or value is still an error.
func (f *follower) checkFlags(call shellCall) {
	f.Helper()
	f.commandFor(call, "--help").launch().ends(0)
}

func (f *follower) commandFor(call shellCall, more ...string) *command {
	c := f.prepare(slices.Concat(call.words[1:], more)...)
	c.Env = append(c.Env, asProgram+"="+call.words[0])
	return c
}

// startAndStop runs a server on a free port, until it says that it is ready.
func (f *follower) startAndStop(call shellCall, addressFlag, ready string) {
	f.Helper()
	server := f.commandFor(call, addressFlag, "127.0.0.1:0").launch()
	eventually(f.TB, call.String()+" starts or fails", func() bool {
		return strings.Contains(server.stderr.String(), ready) || strings.Contains(server.stderr.String(), "pagedrain: ")
	})
	_ = server.Process.Signal(syscall.SIGTERM)
	server.ends(0)
}

var (
	namedSite  = regexp.MustCompile(`^pagedrain (?:export|status) ([a-z]+)(?: |$)`)
	outputFile = regexp.MustCompile(` (?:-o|--output|--write-profile|--har|--snapshot) ([^-\s]\S*)`)
)

// supplyInputs gives the reader what a command takes for granted: a login, or a site with its profile and a first run.
func (f *follower) supplyInputs(call shellCall) {
	f.Helper()
	f.supplyLogins(call.String())
	inputs := strings.Fields(outputFile.ReplaceAllString(call.String(), ""))
	if site := namedSite.FindStringSubmatch(call.String()); site != nil && !f.has("profiles/"+site[1]+".yaml") {
		inputs = append(inputs, site[1]+".yaml")
	}
	for _, input := range inputs {
		if path.Ext(input) == ".yaml" && !f.has(input) {
			f.run(0, "run", f.write(input, f.localize(exampleProfile)))
		}
	}
}

func (f *follower) checkOutputFile(call shellCall) {
	f.Helper()
	if file := outputFile.FindStringSubmatch(call.String()); file != nil && call.status == 0 && !f.has(file[1]) {
		f.Errorf("%s wrote no such file", call)
	}
}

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
		defer f.checkOutputFile(call)
		return f.onTerminal(call)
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
