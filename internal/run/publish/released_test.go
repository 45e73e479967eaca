package publish

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/testkit/released"
)

func TestReleasedFrontierKeepsEveryField(t *testing.T) {
	released.RoundTrip[frontier](t, "frontier.json")
	// A frontier holds its keys as digests: the first 10 bytes of their SHA-256.
	if got := record.Digest("abc"); got != "ba7816bf8f01cfea4141" {
		t.Errorf("the digest of a key has become %s", got)
	}
}
