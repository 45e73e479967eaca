package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"
)

func TestAWebhookCannotHoldItsAlertsBackForHours(t *testing.T) {
	t.Parallel()
	for retryAfter, want := range map[string]time.Duration{"120": 2 * time.Minute, "43323": 10 * time.Minute, "9999999": 10 * time.Minute} {
		u, s := newUser(t), newShop(t)
		s.HandleFunc("/hook", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		before := time.Now().Truncate(time.Millisecond)
		u.drain(1, u.profile(s, "mode: http\nnotify: [{url: '"+s.url+"/hook'}]"))
		nextTry, _ := strconv.ParseInt(u.query(`SELECT next_at FROM alerts`), 10, 64)
		if pausedAt := time.UnixMilli(nextTry).Add(-want); pausedAt.Before(before) || pausedAt.After(time.Now()) {
			t.Errorf("Retry-After %s: the next try is in %s, want %s", retryAfter, time.Until(time.UnixMilli(nextTry)), want)
		}
	}
}

func TestEachCounterIsZeroBeforeItsFirstEvent(t *testing.T) {
	t.Parallel()
	u, s, hook := newUser(t), newShop(t), newWebhook(t, 0)
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
	u.addSite("shop", "url: "+s.list+"\nmode: http\nnotify: [{url: '"+hook.url+"'}]")
	d := u.serve()
	expect := func(want float64, counters ...string) {
		t.Helper()
		for _, counter := range counters {
			if got := d.metric("pagedrain_" + counter); got != want {
				t.Errorf("%s is %v, want %v", counter, got, want)
			}
		}
	}
	requests := func(status any) string { return fmt.Sprintf(`requests_total{site="shop",status="%v"}`, status) }
	const failed, sent = `runs_total{site="shop",verdict="failed"}`, `alerts_total{result="sent",site="shop"}`
	expect(0, failed, sent, `alerts_total{result="retried",site="shop"}`, requests(404), requests(429), requests("error"))

	d.runs("shop")
	expect(0, requests(http.StatusTeapot)) // an uncommon status shows its count from the second scrape on
	eventually(t, "the alert and the run are counted", func() bool { return d.metric("pagedrain_"+sent)+d.metric("pagedrain_"+failed) == 2 })
	expect(1, failed, sent, requests(404), requests(http.StatusTeapot)) // the 404 is robots.txt
}
