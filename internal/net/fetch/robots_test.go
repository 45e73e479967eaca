package fetch

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/pace"
)

// siteWith serves a redirector with a robots.txt, and counts the requests for that.
func siteWith(t *testing.T, robots http.HandlerFunc) (string, *atomic.Int32) {
	var asked atomic.Int32
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			asked.Add(1)
			robots(w, r)
		case "/forbidden":
			t.Error("a forbidden address was fetched")
		default:
			redirector(w, r)
		}
	}), &asked
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /")
	}
}

func TestRobotsIsFetchedOnceAndObeyed(t *testing.T) {
	rules := serve(t, text("User-agent: *\nDisallow: /\n\nUser-agent: pagedrain\nDisallow: /forbidden"))
	site, asked := siteWith(t, http.RedirectHandler(rules, http.StatusMovedPermanently).ServeHTTP)
	c := newClient(t, Options{})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { get(t, c.Fresh(), site+"/list") })
	}
	group.Wait()
	_ = wantFailure(t, c, site+"/302?/forbidden?s3cret", cause.Robots)
	if err := c.Allow(t.Context(), site+"/forbidden"); !strings.Contains(hint.Of(err), "robots: ignore") {
		t.Errorf("got %v", err)
	}
	if err := bareClient(t).Allow(t.Context(), site+"/forbidden"); err != nil || asked.Load() != 1 {
		t.Errorf("got %v after %d requests for robots.txt", err, asked.Load())
	}
}

func TestMissingRobotsAllowsAll(t *testing.T) {
	for _, robots := range []http.HandlerFunc{status(401), status(404), http.RedirectHandler("/robots.txt", http.StatusFound).ServeHTTP} {
		site, _ := siteWith(t, robots)
		get(t, newClient(t, Options{}), site+"/list")
	}
}

func TestLargeRobotsCountsToItsLastLine(t *testing.T) {
	const head, tail = "User-agent: *\n#", "\nDisallow: /forbidden"
	site, _ := siteWith(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, head+strings.Repeat("x", maxRobotsBytes-len(head)-len(tail))+tail)
	})
	_ = wantFailure(t, newClient(t, Options{}), site+"/forbidden", cause.Robots)
}

func TestEndlessRobotsIsRefusedAtOnce(t *testing.T) {
	site, asked := siteWith(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, strings.Repeat("Disallow: /forbidden\n", 1000))
		}
	})
	err := wantFailure(t, newClient(t, Options{}), site+"/list", cause.TooLarge)
	if !strings.Contains(err.Error(), "robots.txt is larger than 8 MiB") || asked.Load() != 1 {
		t.Errorf("%v after %d tries", err, asked.Load())
	}
}

func TestUnreadableRobotsForbidsAllUntilItIsBack(t *testing.T) {
	for name, test := range map[string]struct {
		robots http.HandlerFunc
		want   cause.Cause
	}{
		"500": {status(500), cause.Server},
		"429": {raw("HTTP/1.1 429 Slow down\r\nRetry-After: 0.01\r\nConnection: close\r\n\r\n"), cause.Server},
		"cut": {raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *"), cause.Network},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var back atomic.Bool
			site, asked := siteWith(t, func(w http.ResponseWriter, r *http.Request) {
				if !back.Load() {
					test.robots(w, r)
				}
			})
			c := newClient(t, Options{})
			if err := wantFailure(t, c, site+"/forbidden", test.want); asked.Load() != robotsTries {
				t.Errorf("%v after %d tries", err, asked.Load())
			}
			back.Store(true)
			if err := c.Allow(t.Context(), site+"/list"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSiteThatIsDown(t *testing.T) {
	// The near end of a connection is a port that refuses, and that nobody else can take.
	conn, err := net.Dial("tcp", strings.TrimPrefix(serve(t, redirector), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	site := "http://" + conn.LocalAddr().String()
	err = wantFailure(t, newClient(t, Options{}), site+"/list", cause.Network)
	if !strings.HasPrefix(err.Error(), site+" cannot be reached: ") {
		t.Error(err)
	}
}

func TestRobotsDoesNotTakeTheFirstTurn(t *testing.T) {
	site, _ := siteWith(t, status(404))
	get(t, newClient(t, Options{Delay: time.Hour}), site+"/list")
}

func TestCrawlDelay(t *testing.T) {
	site, _ := siteWith(t, text("User-agent: *\nCrawl-delay: 0.05"))
	c, start := newClient(t, Options{}), time.Now()
	get(t, c, site+"/list")
	get(t, c, site+"/list")
	if err := c.Wait(t.Context(), site); err != nil || time.Since(start) < 100*time.Millisecond {
		t.Errorf("three turns took %s, %v", time.Since(start), err)
	}
}

func TestALaterClientAsksForRobotsAtTheCrawlDelay(t *testing.T) {
	site, _ := siteWith(t, text("User-agent: *\nCrawl-delay: 0.2"))
	options, start := Options{Pacer: pace.New(nil), PaceRobots: true}, time.Now()
	get(t, newClient(t, options), site+"/list")
	if err := newClient(t, options).Allow(t.Context(), site+"/list"); err != nil || time.Since(start) < 200*time.Millisecond {
		t.Errorf("robots.txt was read again after %s, %v", time.Since(start), err)
	}
}

func TestAHugeCrawlDelayIsRefusedAtOnceEachTime(t *testing.T) {
	site, _ := siteWith(t, text("User-agent: *\nCrawl-delay: 3600"))
	options := Options{Pacer: pace.New(nil), PaceRobots: true, Delay: time.Millisecond}
	for range 2 {
		if err := wantFailure(t, newClient(t, options), site+"/list", cause.RateLimit); !errors.Is(err, pace.ErrTooLong) {
			t.Error(err)
		}
	}
}

func TestHugeCrawlDelayNeedsConsent(t *testing.T) {
	site, _ := siteWith(t, text("User-agent: *\nCrawl-delay: 3600"))
	if err := wantFailure(t, newClient(t, Options{}), site+"/list", cause.RateLimit); !errors.Is(err, pace.ErrTooLong) {
		t.Error(err)
	}
	get(t, newClient(t, Options{Delay: time.Hour}), site+"/list")
}
