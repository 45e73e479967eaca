// Package cli is the command line of pagedrain and netcapture. It is the only package that prints errors,
// knows the exit statuses, or reads settings.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/system/process"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/system/version"
)

// An app is one run of a program.
type app struct {
	stdout, stderr term.Stream
	common         commonFlags
	parsed         bool // the command line was understood, so a later error is no usage error
}

func newApp() *app { return &app{stdout: term.Of(os.Stdout), stderr: term.Of(os.Stderr)} }

// Pagedrain runs the pagedrain command, and returns its exit status.
func Pagedrain(args []string) int {
	a := newApp()
	return a.execute(a.pagedrainCommand(), args)
}

func (a *app) pagedrainCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pagedrain",
		Short: "Bring back every record of a list on the web, and say whether that was all",
		Example: `  pagedrain demo
  pagedrain run https://shop.example/catalog -o shop.jsonl
  source <(pagedrain completion bash)    # or zsh, fish, powershell`,
	}
	root.AddCommand(a.runCommand(), a.exportCommand(), a.statusCommand(), a.inspectCommand(),
		a.initCommand(), a.checkCommand(), a.reprocessCommand(), a.healCommand(), a.authCommand(), a.serveCommand(), a.mcpCommand(), a.healthCommand(), a.demoCommand())
	return a.asProgram(root)
}

// A usageError is a mistake in the command line or in a profile.
type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// A verdictError is a verdict that has been reported already, and only sets the exit status, which may be 0.
type verdictError verdict.Verdict

func (v verdictError) Error() string { return string(v) }

// A signalError is the cause of an interrupted command.
type signalError syscall.Signal

func (s signalError) Error() string { return "interrupted" }

// asProgram adds what pagedrain and netcapture share: the version, the common flags, settings and completions.
func (a *app) asProgram(root *cobra.Command) *cobra.Command {
	root.Version, root.SilenceErrors, root.SilenceUsage = version.Number(), true, true
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	a.common.register(root)
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		a.parsed = true
		return usage(a.common.applySettings(command))
	}
	offerCompletions(root)
	return root
}

func (a *app) execute(root *cobra.Command, args []string) int {
	root.SetArgs(args)
	ctx, stop := interruptible()
	defer stop()
	defer process.Reap()()
	command, err := root.ExecuteContextC(ctx)
	if err != nil && ctx.Err() != nil {
		err = hint.Wrap(context.Cause(ctx), hint.Of(err))
	} else if err != nil && !a.parsed {
		err = usage(hint.Wrap(err, "see "+command.CommandPath()+" --help"))
	}
	return a.exitStatus(root.Name(), err)
}

var statusOfVerdict = map[verdict.Verdict]int{
	verdict.Complete: 0, verdict.Capped: 0, verdict.Failed: 1, verdict.Incomplete: 3, verdict.Withheld: 4, verdict.Disallowed: 5,
}

// exitStatus prints the error, unless it has been reported, and returns the status that goes with it.
func (a *app) exitStatus(program string, err error) int {
	v, isVerdict := errors.AsType[verdictError](err)
	switch {
	case err == nil || isClosedPipe(err): // a reader such as head has stopped reading, which is no failure
		return 0
	case isVerdict:
		return statusOfVerdict[verdict.Verdict(v)]
	}
	a.printError(program, err)
	if received, ok := errors.AsType[signalError](err); ok {
		return 128 + int(received) // as shells report a signal
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return 2
	}
	return 1
}

// interruptible returns a context that the first SIGINT or SIGTERM ends. A second one ends the process at once.
func interruptible() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals, done := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error, and Chrome is still cleaned up
	go func() {
		defer close(done)
		defer signal.Stop(signals)
		select {
		case received := <-signals:
			cancel(signalError(received.(syscall.Signal)))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil); <-done }
}
