package cli

import (
	"fmt"
	"log/slog"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

func (a *app) printError(program string, err error) {
	if a.common.logFormat == "json" {
		a.logger().Error(err.Error(), "hint", hint.Of(err))
		return
	}
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		a.stderr.Print(fmt.Sprintf("%s %s\n", a.stderr.Paint(term.Red, program+":"), term.Clean(line)))
	}
	a.hint(hint.Of(err))
}

func (a *app) hint(text string) {
	if text != "" {
		a.stderr.Print(fmt.Sprintf("%s %s\n", a.stderr.Paint(term.Cyan, "hint:"), term.Clean(text)))
	}
}

// remark tells the user something on standard error, unless --quiet is given.
func (a *app) remark(text string) {
	switch {
	case a.common.logFormat == "json":
		a.logger().Info(term.Clean(text))
	case !a.common.quiet:
		a.stderr.Print(a.stderr.Paint(term.Cyan, "→") + " " + a.stderr.Wrap(term.Clean(text)) + "\n")
	}
}

// warn is like remark, but is shown even with --quiet.
func (a *app) warn(text string) {
	if a.common.logFormat == "json" {
		a.logger().Warn(term.Clean(text))
		return
	}
	a.stderr.Print(a.stderr.Paint(term.Yellow, "!") + " " + a.stderr.Wrap(term.Clean(text)) + "\n")
}

func (a *app) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: slog.LevelInfo}
	if a.common.verbose {
		options.Level = slog.LevelDebug
	} else if a.common.quiet {
		options.Level = slog.LevelWarn
	}
	if a.common.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(a.stderr, options))
	}
	return slog.New(slog.NewTextHandler(a.stderr, options))
}
