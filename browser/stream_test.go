package browser

import (
	"net/http"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/netcapture"
)

func TestAnOpenStreamHoldsUpOnlyTheEnd(t *testing.T) {
	const line, unfinished = "{\"id\":1}\n", "{\"items\":[\n{\"id\":1}\n"
	for name, c := range map[string]struct {
		body                string
		age, silence        time.Duration
		holdsMove, holdsEnd bool
	}{
		"a stream that is flowing":    {line, 5 * time.Second, 0, true, true},
		"a stream that has paused":    {line, 5 * time.Second, 4 * time.Second, false, true},
		"an old stream that goes on":  {line, time.Hour, 4 * time.Second, false, true},
		"a stream that is silent":     {line, 30 * time.Second, 20 * time.Second, false, false},
		"a slow answer":               {unfinished, 30 * time.Second, 20 * time.Second, true, false},
		"an answer with only headers": {"", 30 * time.Second, 20 * time.Second, true, false},
	} {
		f := newFeed(nil, "https://shop.test/hats")
		pending := []netcapture.Call{{
			Kind: netcapture.XHR, URL: "https://shop.test/live", Status: http.StatusOK, Body: []byte(c.body),
			Started: time.Now().Add(-c.age), Took: c.age - c.silence,
		}}
		if move, end := f.awaits(pending, time.Now()), f.isStreaming(pending); move != c.holdsMove || end != c.holdsEnd {
			t.Errorf("%s holds up a move: %t, and the end: %t", name, move, end)
		}
	}
}
