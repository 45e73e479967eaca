//go:build fleet

package e2e

import (
	"strings"
	"testing"
)

func TestFleetRefusesEditsAndFollowsAPause(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t), serverRendered(t)
	yearly := s.typedProfile("schedule: '@yearly'")
	f.addSite("shop", yearly)
	d := f.workers(1, "--edit")[0]
	const reason = "this is one worker of a fleet"
	for _, said := range []answer{d.puts(403, "other", yearly), d.ask(403, "DELETE /api/v1/sites/shop"), d.ask(403, "GET /add"), d.ask(200, "GET /")} {
		if !strings.Contains(said.text, reason) {
			t.Errorf("the reason is not in %.2000s", said.text)
		}
	}
	isScheduled := func() bool {
		return f.askTemporal("schedule", "describe", "--schedule-id", "pagedrain/due/shop").Get("info.futureActionTimes.0").Exists()
	}
	eventually(t, "Temporal has the schedule", isScheduled)
	f.addSite("shop", yearly+"\npaused: true")
	eventually(t, "the schedule is gone", func() bool { return !isScheduled() })
	d.has(d.runs("shop"), "[verdict,loaded]", `["complete",67]`)
	f.addSite("shop", yearly)
	eventually(t, "the schedule is back", isScheduled)
	d.has(d.api("/sites/shop/runs"), "#", "1")
}
