package engine

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/testkit/released"
)

func TestReleasedRunReportKeepsEveryField(t *testing.T) {
	closed := released.RoundTrip[closedRun](t, "closed-run.json")
	if closed.Verdict != "incomplete" || closed.New != 6 || closed.Changed != 7 || closed.Gone != 8 || closed.Public.ID != 20 {
		t.Errorf("got %+v", closed)
	}
}

func TestReleasedFrontierKeepsEveryField(t *testing.T) {
	released.RoundTrip[frontier](t, "frontier.json")
	// A frontier holds its keys as digests: the first 10 bytes of their SHA-256.
	if got := record.Digest("abc"); got != "ba7816bf8f01cfea4141" {
		t.Errorf("the digest of a key has become %s", got)
	}
}
