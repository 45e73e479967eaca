package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/database"
)

// A shop serves lists of pages with three records each, at /NAME?page=N.
type shop struct {
	*testing.T
	url string
	db  *sql.DB

	mu      sync.Mutex
	length  int                         // in pages
	trouble map[string]http.HandlerFunc // by path and query
	asked   []string
}

func newShop(t *testing.T) *shop {
	s := &shop{T: t, length: 4, trouble: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	db, err := database.Open(t.Context(), database.Memory)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	s.url, s.db = server.URL, db
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.asked = append(s.asked, r.URL.RequestURI())
	trouble, length := s.trouble[r.URL.RequestURI()], s.length
	s.mu.Unlock()
	switch {
	case trouble != nil:
		trouble(w, r)
		return
	case r.URL.Path == "/robots.txt":
		_, _ = fmt.Fprint(w, "User-agent: *\nDisallow: /private\n")
		return
	}
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	page = max(page, 1)
	body := "<html><body><main>"
	for i := range 3 {
		body += fmt.Sprintf(`<article><h3><a href="/item%s-%d">Kettle %[2]d of %[1]s</a></h3></article>`, r.URL.Path, page*3+i)
	}
	if page < length {
		body += fmt.Sprintf(`<a rel="next" href="?page=%d">Next</a>`, page+1)
	}
	_, _ = fmt.Fprint(w, body+"</main></body></html>")
}

func (s *shop) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = nil
	edit()
}

func (s *shop) job(lists ...string) Job {
	job := Job{Site: profile.Profile{Name: "shop", Card: "article"}, Mode: source.HTTP, UserAgent: "pagedrain/test", OnProgress: func(report.Progress) {}}
	for _, list := range lists {
		job.Site.URL = append(job.Site.URL, s.url+list)
	}
	return job
}

// try makes a run as a new process would.
func (s *shop) try(ctx context.Context, job Job) (report.Report, error) {
	e, err := New(ctx, s.db, browser.Options{})
	if err != nil {
		return report.Report{}, err
	}
	defer e.Close()
	return e.Run(ctx, job)
}

func (s *shop) run(job Job, want verdict.Verdict, kind cause.Cause, loaded, gone int) report.Report {
	s.Helper()
	report, err := s.try(s.Context(), job)
	if err != nil {
		s.Fatal(err)
	}
	if report.Verdict != want || report.Cause != kind || report.Loaded != loaded || report.Gone != gone {
		s.Fatalf("got %+v; want %s, the cause %q, %d loaded and %d gone", report, want, kind, loaded, gone)
	}
	return report
}

func TestOnlyACompleteRunMarksRecordsGone(t *testing.T) {
	s := newShop(t)
	job := s.job("/a")
	s.run(job, verdict.Complete, "", 12, 0)
	s.change(func() { s.length = 3 })
	job.MaxPages = 2
	s.run(job, verdict.Capped, cause.Limit, 6, 0)
	job.MaxPages = 0
	s.run(job, verdict.Complete, "", 9, 3)
}

func TestLimitsAreForTheWholeSite(t *testing.T) {
	s := newShop(t)
	job := s.job("/a", "/b")
	job.Concurrency, job.MaxRecords = 2, 14
	s.run(job, verdict.Capped, cause.Limit, 14, 0)
	job.MaxRecords, job.MaxPages = 0, 5
	s.run(job, verdict.Capped, cause.Limit, 15, 0)
}

func TestMaxTimeCapsARunThatWaits(t *testing.T) {
	s := newShop(t)
	s.trouble["/a"] = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	job := s.job("/a")
	job.MaxTime = 50 * time.Millisecond
	if report := s.run(job, verdict.Capped, cause.Limit, 0, 0); !strings.Contains(report.Reason, "--max-time") {
		t.Errorf("the reason is %q; want it to name --max-time", report.Reason)
	}
}

func TestTheWorstListGivesTheVerdict(t *testing.T) {
	for _, c := range []struct {
		lists  []string
		want   verdict.Verdict
		cause  cause.Cause
		loaded int
	}{
		{[]string{"/a", "/b"}, verdict.Complete, "", 24},
		{[]string{"/missing", "/a", "/b"}, verdict.Incomplete, cause.NotFound, 24},
		{[]string{"/a", "/private"}, verdict.Incomplete, cause.Robots, 12},
		{[]string{"/private"}, verdict.Disallowed, cause.Robots, 0},
		{[]string{"/private", "/missing"}, verdict.Failed, cause.NotFound, 0},
	} {
		t.Run(fmt.Sprint(c.lists), func(t *testing.T) {
			s := newShop(t)
			s.trouble["/missing"] = http.NotFound
			job := s.job(c.lists...)
			job.Concurrency = len(c.lists)
			s.run(job, c.want, c.cause, c.loaded, 0)
		})
	}
}

func TestNoRecordIsGoneWhileAListIsDown(t *testing.T) {
	s := newShop(t)
	s.run(s.job("/a", "/b"), verdict.Complete, "", 24, 0)
	s.change(func() { s.length, s.trouble["/b"] = 3, http.NotFound })
	s.run(s.job("/a", "/b"), verdict.Incomplete, cause.NotFound, 9, 0)
	s.change(func() { clear(s.trouble) })
	s.run(s.job("/a", "/b"), verdict.Complete, "", 18, 6)
}

func TestAListThatCompletedMarksRecordsGoneBesideOneThatIsCapped(t *testing.T) {
	s := newShop(t)
	job := s.job("/a", "/b")
	s.run(job, verdict.Complete, "", 24, 0)
	s.change(func() { s.length = 3 })
	job.MaxPages = 4
	s.run(job, verdict.Capped, cause.Limit, 12, 3)
}

func TestALongRetryAfterEndsTheRunResumably(t *testing.T) {
	s := newShop(t)
	s.trouble["/a?page=4"] = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	first := s.run(s.job("/a"), verdict.Incomplete, cause.RateLimit, 9, 0)

	s.change(func() { clear(s.trouble) })
	if _, err := s.db.ExecContext(t.Context(), `DELETE FROM pace`); err != nil { // the hour has passed
		t.Fatal(err)
	}
	second := s.run(s.job("/a"), verdict.Complete, "", 12, 0)
	if !first.Resumable || !second.Resumed || second.New != 3 || slices.Contains(s.asked, "/a") {
		t.Errorf("got %+v and then %+v, which asked for %v; want a run that goes on at page 4", first, second, s.asked)
	}
}

func TestAnInterruptedRunIsResumed(t *testing.T) {
	s := newShop(t)
	ctx, interrupt := context.WithCancel(t.Context())
	s.trouble["/a?page=4"] = func(_ http.ResponseWriter, r *http.Request) { interrupt(); <-r.Context().Done() }
	if _, err := s.try(ctx, s.job("/a")); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the interruption", err)
	}
	s.change(func() { clear(s.trouble) })
	if report := s.run(s.job("/a"), verdict.Complete, "", 12, 0); !report.Resumed || slices.Contains(s.asked, "/a") {
		t.Errorf("got %+v, which asked for %v; want it to go on at page 4", report, s.asked)
	}
}

func TestASiteWithNoRecordsIsWithheldUnlessForced(t *testing.T) {
	s := newShop(t)
	job := s.job("/a")
	s.run(job, verdict.Complete, "", 12, 0)
	s.change(func() {
		s.trouble["/a"] = func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, "<html><body><p>No results</p></body></html>")
		}
	})
	s.run(job, verdict.Withheld, cause.Empty, 0, 0)
	job.Force = true
	s.run(job, verdict.Complete, "", 0, 12)
}

func TestOneListThatFallsTooFarWithholdsTheRun(t *testing.T) {
	s := newShop(t)
	job := s.job("/a", "/b", "/c")
	s.run(job, verdict.Complete, "", 36, 0)
	s.change(func() {
		s.trouble["/c"] = http.NotFound
		s.trouble["/b"] = func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, `<html><body><main><article><h3><a href="/item/b-3">Kettle 3 of /b</a></h3></article></main></body></html>`)
		}
	})
	for range 2 { // a withheld run does not become the measure for the next
		report := s.run(job, verdict.Withheld, cause.Drop, 0, 0)
		if got := fmt.Sprint(report.Lists[0].Verdict, " ", report.Lists[1].Verdict, " ", report.Lists[2].Verdict); got != "complete withheld failed" {
			t.Errorf("the lists are %s", got)
		}
	}
	job.Force = true
	s.run(job, verdict.Incomplete, cause.NotFound, 13, 0)
	job.Force = false
	s.run(job, verdict.Incomplete, cause.NotFound, 13, 0)
}
