package pace

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const host = "shop.example:443"

// waited takes a turn and returns how long that took.
func waited(t *testing.T, p *Pacer, delay time.Duration) time.Duration {
	t.Helper()
	start := time.Now()
	if err := p.Wait(t.Context(), host, delay); err != nil {
		t.Error(err)
	}
	return time.Since(start)
}

func wantWait(t *testing.T, p *Pacer, delay, want time.Duration) {
	t.Helper()
	if got := waited(t, p, delay); got != want {
		t.Errorf("waited %s, want %s", got, want)
	}
}

func observe(t *testing.T, p *Pacer, status int, retryAfter string) {
	t.Helper()
	if err := p.Observe(t.Context(), host, message.Response{Status: status, Header: http.Header{"Retry-After": {retryAfter}}}); err != nil {
		t.Error(err)
	}
}

// wantSpaced has several goroutines of each pacer take turns, a second apart.
func wantSpaced(t *testing.T, pacers ...*Pacer) {
	t.Helper()
	var (
		group sync.WaitGroup
		mu    sync.Mutex
		turns []time.Time
	)
	for _, p := range slices.Repeat(pacers, 5) {
		group.Go(func() {
			waited(t, p, time.Second)
			mu.Lock()
			defer mu.Unlock()
			turns = append(turns, time.Now())
		})
	}
	group.Wait()
	for i := 1; i < len(turns); i++ {
		if gap := turns[i].Sub(turns[i-1]); gap != time.Second {
			t.Errorf("turn %d came %s after the one before", i, gap)
		}
	}
}

func TestGoroutinesShareThePace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { wantSpaced(t, New(nil)) })
}

func TestHostsAreIndependent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		if err := p.Observe(t.Context(), "other.example:443", message.Response{Status: 429}); err != nil {
			t.Fatal(err)
		}
		wantWait(t, p, time.Second, 0)
	})
}

func TestAbandonedWaitLeavesNoDebt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		wantWait(t, p, time.Minute, 0)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		if err := p.Wait(ctx, host, time.Minute); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		wantWait(t, p, time.Minute, 50*time.Second)
	})
}

func TestTroubleSlowsDownUpToAMinute(t *testing.T) {
	for status, milliseconds := range map[int][]time.Duration{
		503: {250, 500, 1000, 2000, 4000, 8000, 16000, 32000, 60000, 60000},
		429: {1000, 2000, 4000, 8000, 16000, 32000, 60000, 60000},
		500: {0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := New(nil)
			for _, want := range milliseconds {
				observe(t, p, status, "")
				wantWait(t, p, 0, want*time.Millisecond)
			}
		})
	}
}

func TestAnswersInFlightAreOneIncident(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		for range 8 {
			observe(t, p, 503, "")
			observe(t, p, 200, "")
		}
		wantWait(t, p, time.Second, 1250*time.Millisecond)
	})
}

func TestSuccessesRecoverGradually(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		observe(t, p, 429, "")
		var waits []time.Duration
		for range 12 {
			waits = append(waits, waited(t, p, 0))
			observe(t, p, 200, "")
		}
		if slices.Reverse(waits); !slices.IsSorted(waits) || waits[0] != 0 || waits[8] == 0 {
			t.Errorf("waits, from the last: %v", waits)
		}
	})
}

func TestSlowDownExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		observe(t, p, 503, "")
		time.Sleep(time.Hour)
		wantWait(t, p, time.Second, 0)
		wantWait(t, p, time.Second, time.Second)
	})
}

func TestRetryAfterHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		observe(t, p, 429, "30")
		observe(t, p, 429, "2")
		wantWait(t, p, 0, 30*time.Second)
		observe(t, p, 403, time.Now().Add(time.Minute).UTC().Format(http.TimeFormat))
		wantWait(t, p, 0, time.Minute)
		observe(t, p, 302, "20")
		wantWait(t, p, 0, 20*time.Second)
	})
}

func TestHoldReachesThoseAlreadyWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		wantWait(t, p, time.Second, 0)
		time.AfterFunc(900*time.Millisecond, func() { observe(t, p, 429, "5") })
		wantWait(t, p, time.Second, 5900*time.Millisecond)
	})
}

func TestHoldThatIsTooLong(t *testing.T) {
	for retryAfter, patience := range map[string]time.Duration{"60": 59 * time.Second, "901": time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			p := New(nil)
			observe(t, p, 429, retryAfter)
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			start := time.Now()
			err := p.Wait(ctx, host, 0)
			if !errors.Is(err, ErrTooLong) || cause.Of(err) != cause.RateLimit || hint.Of(err) == "" || time.Since(start) != 0 {
				t.Fatalf("got %v after %s", err, time.Since(start))
			}
			if !strings.Contains(err.Error(), "until "+start.Format("2006-")) {
				t.Errorf("%v does not say until when", err)
			}
		})
	}
}

func TestAbsurdHoldEndsAfterADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		observe(t, p, 429, "1800000000")
		time.Sleep(maxHold)
		wantWait(t, p, 0, 0)
	})
}
