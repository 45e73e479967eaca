package waiting

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheInnermostLongWaitIsToldWithItsTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tracker Tracker
		ctx := tracker.Track(t.Context())
		tells := func(want string) {
			t.Helper()
			got := ""
			if wait := tracker.Current(); wait != nil {
				got = wait.String()
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		endBatch, endRequest := For(ctx, "a batch"), For(ctx, "an answer")
		tells("")
		time.Sleep(time.Minute)
		tells("waiting 1m0s for an answer (try 1)")
		endRequest(true)
		endRequest = For(ctx, "an answer")
		tells("waiting 0s for an answer (try 2)")
		endRequest(false)
		tells("waiting 1m0s for a batch (try 1)")
		endBatch(false)
		For(ctx, "an answer")
		tells("")
	})
}
