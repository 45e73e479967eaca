package e2e

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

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
			checkFile := f.expectOutputFile(call)
			f.commandFor(call).launch().ends(call.status)
			checkFile()
		}
	}
}

var (
	// needsMoreThanASite is a command that needs a window, a daemon, a fleet, a proxy, another Chrome or a settings file.
	needsMoreThanASite = regexp.MustCompile(`^pagedrain (auth|health)\b| --(headed|temporal|proxy|browser|config)\b`)
	sourceArgument     = regexp.MustCompile(`^(?:netcapture|pagedrain (?:run|inspect|init)) ([^-\s]\S*)`)
)

// canRun is false for a command that needs what the test lacks. Its flags are still checked.
func (f *follower) canRun(call shellCall) bool {
	if match := sourceArgument.FindStringSubmatch(call.String()); match != nil {
		source := match[1]
		if !strings.HasPrefix(source, "http://") && path.Ext(source) != ".yaml" && !f.has(source) {
			return false // a file that the reader brings, such as a HAR, or a bare host name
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

// expectOutputFile removes the file that a command is to write, and returns a function that checks that it is back.
func (f *follower) expectOutputFile(call shellCall) (check func()) {
	file := outputFile.FindStringSubmatch(call.String())
	if file == nil || call.status != 0 {
		return func() {}
	}
	_ = os.Remove(filepath.Join(f.folder, file[1]))
	return func() {
		if !f.has(file[1]) {
			f.Errorf("%s wrote no such file", call)
		}
	}
}
