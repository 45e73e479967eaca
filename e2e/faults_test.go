package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestDeadBatchIsAHoleAndLeavesEvidence(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, byPageNumber), newUser(t)
	u.drain(0, s.list).completes("api")
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3cret-of-the-session"})
		if number(r, "page") == 4 {
			http.Error(w, "\x1b[2Jdown", http.StatusBadGateway)
		}
		return number(r, "page") == 4
	})
	u.drain(3, s.list).concludes("incomplete", "server").says("502").gives(slices.Delete(products(0, stock), 3*batchSize, 4*batchSize))
	if kept := strings.Count(u.run(0, "export", s.list).stdout.String(), "\n"); kept != stock {
		t.Errorf("%d records are left", kept)
	}

	if story := u.run(0, "status", s.list).stdout.String(); !strings.Contains(story, "502 Bad Gateway") {
		t.Errorf("the story is:\n%s", story)
	}
	u.run(0, "status", s.list, "--dump", "seen").keepsSecret("s3cret-of-the-session")
	for name, want := range map[string]string{"screenshot.png": "PNG", "page.html": "Amber kettle", "calls.json": "page=4"} {
		if !strings.Contains(u.read("seen/"+name), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func TestWallsWithStatus200(t *testing.T) {
	t.Parallel()
	for cause, wall := range map[string]string{
		"auth":      `<form method="post"><input name="user"><input type="password" name="password"></form>`,
		"challenge": `<h1>Verify you are human</h1>`,
		"shape":     `<h1>Back soon</h1><p>We are doing some maintenance.</p>`,
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := serverRendered(t)
			s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
				if number(r, "page") > 2 {
					write(w, "text/html", page(wall, ""))
				}
				return number(r, "page") > 2
			})
			newUser(t).drain(3, s.list).concludes("incomplete", cause).gives(products(0, 2*batchSize))
		})
	}
}

func TestFailingCallInTheBrowserIsNoEnd(t *testing.T) {
	t.Parallel()
	s := scripted(t, "onScroll(unreadable)")
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 6 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return number(r, "page") == 6
	})
	newUser(t).drain(3, s.list).concludes("incomplete", "server").gives(products(0, 5*batchSize))
}

func TestLongRetryAfterEndsTheRunResumably(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 4 {
			w.Header().Set("Retry-After", "86400")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return number(r, "page") == 4
	})
	u.drain(3, s.list).concludes("incomplete", "rate_limit").gives(products(0, 3*batchSize))
	s.asked("")
	u.drain(3, s.list).concludes("incomplete", "rate_limit")
	if asked := s.asked(""); !u.report().Resumed || asked != nil {
		t.Errorf("another process did not wait, and asked for %q", asked)
	}
}

// proxyFor returns an HTTP proxy that leads to the shop alone, and marks what it sends. It fails while broken is set.
func proxyFor(t *testing.T, s *shop, broken *atomic.Bool) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", r.Header.Get("Proxy-Authorization"))
		if name, password, _ := r.BasicAuth(); name != "me" || password != "pr0xy-w@rd" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		if broken.Load() || !strings.HasPrefix(r.RequestURI, s.url) {
			panic(http.ErrAbortHandler)
		}
		r.Header.Del("Authorization")
		r.Header.Set("Via", "proxy")
		r.RequestURI = ""
		response, err := http.DefaultTransport.RoundTrip(r)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		defer func() { _ = response.Body.Close() }()
		w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
		w.WriteHeader(response.StatusCode)
		_, _ = io.Copy(w, response.Body)
	}))
	t.Cleanup(proxy.Close)
	return fmt.Sprintf("http://%s@%s", url.UserPassword("me", "pr0xy-w@rd"), proxy.Listener.Addr())
}

func TestAllTrafficTakesTheProxy(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, "new Worker('/worker.js');"+byPageNumber), newUser(t)
	s.serve("/worker.js", "text/javascript", "fetch('/from-the-worker')")
	var broken atomic.Bool
	workerHasCalled, noteWorkersCall := context.WithCancel(t.Context())
	defer noteWorkersCall()
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Via") != "proxy" {
			t.Errorf("%s came directly", r.RequestURI)
		}
		switch r.URL.Path {
		case "/from-the-worker":
			noteWorkersCall()
		case "/pages": // or the tab might be closed before the worker has started
			<-workerHasCalled.Done()
		}
		return false
	})
	proxy := proxyFor(t, s, &broken)
	u.drain(0, s.list, "--proxy", proxy).completes("api").keepsSecret("pr0xy-w")
	if asked := s.asked(""); !slices.Contains(asked, "/robots.txt") || !slices.Contains(asked, "/kit.js") || !slices.Contains(asked, "/from-the-worker") {
		t.Errorf("the shop was asked only for %q", asked)
	}
	u.drain(1, s.list, "--proxy", strings.Replace(proxy, "pr0xy", "wrong", 1)).concludes("failed", "proxy").keepsSecret("wrong-w")
	broken.Store(true)
	u.drain(1, s.list, "--proxy", proxy, "--mode", "browser").gives(nil)
}
