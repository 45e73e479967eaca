package daemon

import (
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
)

func TestOnlySomeFailuresSuggestARedesign(t *testing.T) {
	for why, want := range map[cause.Cause]bool{
		cause.NoList: true, cause.Shape: true, cause.Field: true,
		cause.Network: false, cause.Server: false, cause.Auth: false, cause.Challenge: false, cause.Cancelled: false,
	} {
		got := checkupOf(report.Report{Outcome: verdict.Outcome{Verdict: verdict.Failed, Cause: why}})
		if got.suggestsRedesign != want || got.isHealthy {
			t.Errorf("a run that fails with the cause %s gives %+v", why, got)
		}
	}
}

func TestASiteThatStaysBrokenIsNotHealedInALoop(t *testing.T) {
	first, second := checkup{run: 7, cause: cause.NoList}, checkup{run: 8, cause: cause.NoList}
	fresh := attempt{id: "a", after: first, version: "v1", remedy: &Remedy{At: time.Now()}}
	old, applied, working := fresh, fresh, fresh
	old.remedy, applied.applied, working.remedy = &Remedy{At: time.Now().Add(-2 * healAgainAfter)}, true, nil
	for name, c := range map[string]struct {
		last    attempt
		latest  checkup
		version string
		want    bool
	}{
		"never looked":          {attempt{}, first, "v1", true},
		"at work":               {working, second, "v2", false},
		"broken as before":      {fresh, second, "v1", false},
		"broken in another way": {fresh, checkup{run: 8, cause: cause.Drop}, "v1", true},
		"edited":                {fresh, first, "v2", true},
		"old, with no new run":  {old, first, "v1", false},
		"old, and still broken": {old, second, "v1", true},
		"applied, not yet run":  {applied, first, "v2", false},
		"applied in vain":       {applied, second, "v2", true},
	} {
		if got := c.last.callsForAnother(c.latest, c.version); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
