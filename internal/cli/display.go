package cli

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
)

// A display shows how the run of a site goes.
type display interface {
	progress(pagedrain.Progress)
	note(address, note string)
	stop()
	summary(report.Report)
}

const lookingAtPage = "looking at the page"

// display begins to show a site's run. activity is shown until there is progress.
func (a *app) display(site, activity string) display {
	wantsLog := a.common.logFormat == "json" || a.common.verbose || a.common.quiet
	if wantsLog || !a.stderr.Terminal {
		return &logDisplay{app: a, log: a.logger().With("site", site), logged: time.Now()}
	}
	d := &liveDisplay{app: a, activity: activity, started: time.Now(), done: make(chan struct{})}
	a.stderr.Print(a.stderr.Paint(term.Bold, term.Clean(site)) + "\n")
	d.drawing.Go(d.animate)
	return d
}

// A logDisplay writes plain lines.
type logDisplay struct {
	app    *app
	log    *slog.Logger
	logged time.Time
}

func (d *logDisplay) progress(p pagedrain.Progress) {
	const every = 10 * time.Second
	level := slog.LevelDebug
	if time.Since(d.logged) > every {
		level, d.logged = slog.LevelInfo, time.Now()
	}
	figures := []any{"mode", p.Mode, "pages", p.Pages, "records", p.Records, "total", p.Total}
	if p.DetailsDue > 0 {
		figures = append(figures, "details", p.Details, "details_due", p.DetailsDue)
	}
	if p.FilesDue > 0 {
		figures = append(figures, "files", p.Files, "files_due", p.FilesDue)
	}
	if wait := waitOf(p); wait.For != "" {
		figures = append(figures, "state", term.Clean(wait.String()))
	}
	d.log.Log(context.Background(), level, "progress", figures...)
}

func (d *logDisplay) note(address, note string) { d.log.Info(term.Clean(note), "list", address) }

func (d *logDisplay) stop() {}

func (d *logDisplay) summary(r report.Report) {
	for _, warning := range warningsOf(r) {
		d.log.Warn(term.Clean(warning))
	}
	figures := []any{"mode", r.Mode, "pages", r.Pages, "records", r.Loaded, "new", r.New, "changed", r.Changed, "gone", r.Gone, "rejected", r.Rejected, "seconds", r.Seconds}
	if r.Files != nil {
		figures = append(figures, "files_downloaded", r.Files.Downloaded, "files_missing", r.Files.Missing)
	}
	switch {
	case r.Verdict.Succeeded():
		d.log.Info(string(r.Verdict), append(figures, "reason", r.Reason)...)
	case d.app.common.logFormat == "json":
		d.log.Error(string(r.Verdict), append(figures, "reason", term.Clean(r.Reason), "cause", r.Cause, "hint", r.Hint)...)
	default:
		if r.Extracted > 0 {
			d.log.Info(string(r.Verdict), figures...)
		}
		d.app.stderr.Print(term.Clean(fmt.Sprintf("pagedrain: site %s: %s: %s", r.Site, r.Verdict, r.Reason)) + "\n")
		d.app.hint(r.Hint)
	}
}

// A liveDisplay keeps one line up to date on a terminal, below what it has said so far.
type liveDisplay struct {
	app      *app
	activity string
	started  time.Time
	done     chan struct{}
	drawing  sync.WaitGroup

	mu          sync.Mutex
	latest      pagedrain.Progress
	resumedAt   int // records that were read before a resume, and do not count towards the rate
	hasProgress bool
}

const eraseLine = "\r\x1b[K"

func (d *liveDisplay) animate() {
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	tick := time.NewTicker(80 * time.Millisecond)
	defer tick.Stop()
	for frame := 0; ; frame++ {
		select {
		case <-d.done:
			d.app.stderr.Print(eraseLine)
			return
		case <-tick.C:
		}
		d.mu.Lock()
		d.app.stderr.Print(eraseLine + d.app.stderr.Paint(term.Cyan, string(spinner[frame%len(spinner)])) + " " + term.Truncate(d.line(), d.app.stderr.Width()-3))
		d.mu.Unlock()
	}
}

func (d *liveDisplay) line() string {
	p, elapsed := d.latest, time.Since(d.started)
	if wait := waitOf(p); wait.For != "" { // the figures come first, because the line is cut off at the terminal's edge
		return fmt.Sprintf("%s  try %d, %s: waiting for %s", term.Count(p.Records, "record"), wait.Try, wait.Length(), term.Clean(wait.For))
	}
	if p.Mode == "" {
		return fmt.Sprintf("%s  %s", d.activity, elapsed.Round(time.Second))
	}
	if p.FilesDue > 0 {
		return fmt.Sprintf("files  %s  %s", bar(p.Files, p.FilesDue), elapsed.Round(time.Second))
	}
	if p.DetailsDue > 0 {
		return fmt.Sprintf("detail pages  %s  %s", bar(p.Details, p.DetailsDue), elapsed.Round(time.Second))
	}
	records := term.Count(p.Records, "record")
	if p.Total > 0 {
		records = bar(p.Records, p.Total)
	}
	rate := float64(max(p.Records-d.resumedAt, 0)) / elapsed.Seconds()
	return fmt.Sprintf("%s  %s  %s  %s/s  %s", p.Mode, records, term.Count(p.Pages, "page"), term.Number(int(rate)), elapsed.Round(time.Second))
}

func waitOf(p pagedrain.Progress) waiting.Wait {
	return waiting.Wait{For: p.WaitingFor, Since: p.WaitingSince, Try: p.Attempt}
}

func bar(done, all int) string {
	const width = 20
	filled := min(done*width/all, width)
	return fmt.Sprintf("%s%s %s of %s", strings.Repeat("█", filled), strings.Repeat("░", width-filled), term.Number(done), term.Number(all))
}

func (d *liveDisplay) progress(p pagedrain.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.latest = p
	if !d.hasProgress && p.Mode != "" {
		d.resumedAt, d.hasProgress = p.Records, true
	}
}

func (d *liveDisplay) note(_, note string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.app.stderr.Print(eraseLine + d.app.stderr.Paint(term.Cyan, "→") + " " + d.app.stderr.Wrap(term.Clean(note)) + "\n")
}

func (d *liveDisplay) stop() {
	close(d.done)
	d.drawing.Wait()
}

func (d *liveDisplay) summary(r report.Report) {
	d.app.stderr.Print(summaryOf(d.app.stderr, r))
	d.app.hint(r.Hint)
}

// warningsOf returns all that a person should know of a run besides its verdict.
func warningsOf(r report.Report) (warnings []string) {
	for _, reason := range slices.Sorted(maps.Keys(r.Reasons)) {
		warnings = append(warnings, fmt.Sprintf("%s rejected for %s", term.Count(r.Reasons[reason], "record"), reason))
	}
	for _, d := range r.Doubts {
		warnings = append(warnings, doubtLine(d))
	}
	warnings = append(warnings, r.Warnings...)
	if r.DryRun {
		warnings = append(warnings, "this was a dry run: nothing was stored")
	}
	return warnings
}

func doubtLine(d doubt.Doubt) string { return fmt.Sprintf("doubt (%s): %s", d.Cause, d.Text) }

// summaryOf sums a run up for people.
func summaryOf(out term.Stream, r report.Report) string {
	style, mark := term.Red, "✗"
	switch r.Verdict {
	case verdict.Complete, verdict.Capped:
		style, mark = term.Green, "✓"
	case verdict.Incomplete:
		style, mark = term.Yellow, "!"
	}
	text := out.Paint(style, mark+" "+string(r.Verdict))
	if r.Verdict.Published() {
		text += fmt.Sprintf(": %s (%s new, %s changed, %s gone), %s in %s mode, %.1f s",
			term.Count(r.Loaded, "record"), term.Number(r.New), term.Number(r.Changed), term.Number(r.Gone), term.Count(r.Pages, "page"), r.Mode, r.Seconds)
	}
	text += "\n  " + out.Wrap(term.Clean(r.Reason)) + "\n"
	if r.Files != nil {
		text += "  " + term.Count(r.Files.Downloaded, "file") + " downloaded\n"
	}
	for _, warning := range warningsOf(r) {
		text += out.Paint(term.Yellow, "!") + " " + out.Wrap(term.Clean(warning)) + "\n"
	}
	return text
}
