package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/netcapture"
)

// captureFlags are netcapture's.
type captureFlags struct {
	visitFlags
	json, curl, python, secrets bool
	har, profile, pattern       string

	match *regexp.Regexp
}

// Netcapture runs the netcapture command, and returns its exit status.
func Netcapture(args []string) int {
	a := newApp()
	return a.execute(a.netcaptureCommand(os.Stdin), args)
}

func (a *app) netcaptureCommand(stdin io.Reader) *cobra.Command {
	var f captureFlags
	root := &cobra.Command{
		Use:   "netcapture URL|FILE.har",
		Short: "Show the calls that a page makes, and find the one that feeds its list",
		Long: `Open a page in Chrome, move its list on, and show the calls that it made, the one that feeds the list, and how that pages.
A HAR file (up to 256 MiB) is analysed with no request, so its recipe is not proved.`,
		Example: `  netcapture https://shop.example/catalog
  netcapture https://shop.example/catalog --python > shop.py
  netcapture saved.har --match /api/ --curl
  source <(netcapture completion bash)    # or zsh, fish, powershell`,
		Args:              argCount(1, 1, "one address or HAR file"),
		ValidArgsFunction: filesEndingIn("har"),
		RunE: func(command *cobra.Command, args []string) error {
			argument := profile.TidyArgument(args[0])
			if err := f.check(argument); err != nil {
				return usage(err)
			}
			c, err := a.capture(command, &f, argument, stdin)
			if err != nil {
				return err
			}
			return a.writeCapture(&f, c)
		},
	}
	flags := root.Flags()
	f.register(flags)
	flags.Lookup("headed").Usage = "show the browser, and record while you use it, until Enter"
	flags.Lookup("proxy").Usage = "an http, https or socks5 proxy's `address`"
	flags.BoolVar(&f.json, "json", false, "write one JSON object")
	flags.BoolVar(&f.curl, "curl", false, "write a curl command for the first batch")
	flags.BoolVar(&f.python, "python", false, "write a Python script that prints every record as JSON Lines")
	flags.StringVar(&f.har, "har", "", "save the calls to this HAR `file`, or - for standard output")
	flags.StringVar(&f.profile, "write-profile", "", "save a profile for pagedrain run to this `file`, or - for standard output")
	flags.BoolVar(&f.secrets, "secrets", false, "write cookies and tokens, in place of placeholders")
	flags.StringVar(&f.pattern, "match", "", "keep only the calls whose address matches this `regex`")
	return a.asProgram(root)
}

// stdoutFlags returns those of the given flags that write to standard output.
func (f *captureFlags) stdoutFlags() (names []string) {
	for name, set := range map[string]bool{
		"--json": f.json, "--curl": f.curl, "--python": f.python, "--har -": f.har == "-", "--write-profile -": f.profile == "-",
	} {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (f *captureFlags) check(argument string) (err error) {
	if names := f.stdoutFlags(); len(names) > 1 {
		return hint.Wrap(fmt.Errorf("%s each write to standard output", strings.Join(names, " and ")), "choose one of them")
	}
	if f.match, err = regexp.Compile(f.pattern); err != nil {
		return hint.Wrap(fmt.Errorf("--match: %w", err), `it takes a regular expression, such as '/api/|graphql'; write \? for a question mark`)
	}
	if f.Headed && !isAddress(argument) {
		return errors.New("--headed needs an address, not a file")
	}
	if f.har != "" && f.har == f.profile {
		return errors.New("--har and --write-profile name the same file")
	}
	for _, path := range []string{f.har, f.profile} {
		if path == "" || path == "-" {
			continue
		}
		if isSameFile(argument, path) {
			return hint.Wrap(fmt.Errorf("%s is the file that is being read", path), "write to another file")
		}
		if err := export.CheckWritable(path); err != nil {
			return hint.Wrap(err, "name a file in a folder that you can write to")
		}
	}
	return nil
}

func (f *captureFlags) wants(call netcapture.Call) bool { return f.match.MatchString(call.URL) }

func isAddress(argument string) bool { return strings.Contains(argument, "://") }

// capture records the calls of a page, or reads those in a file.
func (a *app) capture(command *cobra.Command, f *captureFlags, argument string, stdin io.Reader) (c *capture.Capture, err error) {
	if !isAddress(argument) {
		calls, err := a.readHAR(argument)
		if err != nil {
			return nil, err
		}
		return capture.Analyse(calls, f.wants), nil
	}
	err = a.withFinder(command, &f.visitFlags, argument, lookingAtPage, func(ctx context.Context, finder *discover.Finder, _ engine.Job) (err error) {
		if !f.Headed {
			c, err = capture.Watch(ctx, finder)
			return err
		}
		finder.Note("recording: use the page until a few batches have come, then press Enter here")
		calls, err := finder.Visit.RecordCalls(ctx, enterPressed(stdin))
		c = capture.Analyse(calls, f.wants)
		c.Address = cmp.Or(c.Address, argument)
		return err
	})
	return c, err
}

// enterPressed returns a channel that is closed at the end of the next line. No portable way interrupts a read from
// a terminal, so if the command ends first, the reader ends with the process.
func enterPressed(stdin io.Reader) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = bufio.NewReader(stdin).ReadString('\n') // the end of the input counts as Enter
	}()
	return done
}
