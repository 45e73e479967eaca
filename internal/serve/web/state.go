package web

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// A state is how a run or a site is doing, as its badge shows it.
type state struct {
	Word string
	Tone string // a class in style.css: good, doubt, bad, running or plain
}

func stateOf(outcome verdict.Outcome, succeeded bool, doubts int) state {
	word := string(outcome.Verdict)
	switch {
	case outcome.Cause == cause.Cancelled:
		return state{"cancelled", "plain"}
	case outcome.Verdict.WorseThan(verdict.Withheld):
		return state{word, "bad"}
	case !succeeded:
		return state{word, "doubt"}
	case doubts > 0:
		return state{"may be wrong", "doubt"}
	}
	return state{word, "good"}
}

// A shownRun is a run as the pages show it.
type shownRun struct{ report.Status }

func (r shownRun) Badge() state {
	if r.Verdict == "" {
		return state{string(r.State), "running"}
	}
	return stateOf(r.Outcome, r.Succeeded(), len(r.Doubts))
}

func (r shownRun) IsCancelled() bool { return r.Cause == cause.Cancelled }

// Trouble returns why the run needs a look, or "".
func (r shownRun) Trouble() string {
	switch {
	case r.Verdict == "" || r.IsCancelled():
		return ""
	case !r.Succeeded():
		return r.Reason
	case len(r.Doubts) > 0:
		return hint.Pages.Word(r.Doubts[0].Text)
	}
	return ""
}

// A changeCount is how many records a run has found new, changed or gone, with the page that lists them.
type changeCount struct {
	Kind  string
	Count int
	Path  string
}

func (r shownRun) ChangeCounts() []changeCount {
	counts := []changeCount{{Kind: "new", Count: r.New}, {Kind: "changed", Count: r.Changed}, {Kind: "gone", Count: r.Gone}}
	for i, count := range counts {
		counts[i].Path = fmt.Sprintf("%s/changes?run=%d&only=%s", sitePath(r.Site), r.ID, count.Kind)
	}
	return counts
}

// A shownSite is a site as the pages show it.
type shownSite struct {
	daemon.Site
	Health daemon.Health
}

func (s *server) shownSiteOf(ctx context.Context, site daemon.Site) (shownSite, error) {
	health, err := s.daemon.Health(ctx, site.Name)
	return shownSite{site, health}, err
}

func (s shownSite) Badge() state {
	return stateOf(s.Health.Outcome, s.Health.Succeeded, len(s.Health.Doubts))
}

// WasCancelled reports whether the site's latest run was cancelled.
func (s shownSite) WasCancelled() bool { return s.LastRun > s.Health.Run }

func (s shownSite) NeedsLook() bool {
	return s.Problem != "" || s.OutputError != "" || s.Health.NeedsLook()
}

// MayConfirmEmptied reports whether the site has a column that has gone blank, and no run under way that may fill it.
func (s shownSite) MayConfirmEmptied() bool {
	return s.OpenRun == 0 && doubt.Has(s.Health.Doubts, doubt.Emptied)
}

func (s shownSite) ScheduleInWords() string { return schedule.Describe(s.Schedule) }

// ScheduleZone returns the zone that the schedule's times are in, such as CET, or "" if it does not go by the clock.
func (s shownSite) ScheduleZone() string {
	if strings.HasPrefix(s.Schedule, "@every") {
		return ""
	}
	return cmp.Or(s.Timezone, s.NextRun.Format("MST"))
}
