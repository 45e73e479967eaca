package report

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/testkit/released"
)

func TestReleasedRunReportKeepsEveryField(t *testing.T) {
	stored := released.RoundTrip[Stored](t, "closed-run.json")
	if stored.Verdict != "incomplete" || stored.New != 6 || stored.Changed != 7 || stored.Gone != 8 || stored.Public.ID != 20 {
		t.Errorf("got %+v", stored)
	}
}
