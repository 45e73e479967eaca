package details

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/crawl"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

func servePage(w http.ResponseWriter, r *http.Request) {
	switch name := strings.TrimPrefix(r.URL.Path, "/"); name {
	case "missing", "robots.txt":
		w.WriteHeader(http.StatusNotFound)
	case "refused":
		w.WriteHeader(http.StatusBadRequest)
	default:
		_, _ = fmt.Fprintf(w, "<html><body><h1>%s</h1></body></html>", name)
	}
}

// read reads the pages of these names. It returns the fields that each step has committed, or "" for a page that failed.
func read(t *testing.T, reading context.Context, names ...string) (result publish.CrawlResult, committed []string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(servePage))
	defer server.Close()
	db, err := database.Open(t.Context(), database.Memory)
	must(err)
	defer func() { _ = db.Close() }()
	q, err := queue.Open(t.Context(), db)
	must(err)
	run, err := q.Begin(t.Context(), queue.Work{Site: "shop"})
	must(err)
	p, err := profile.Parse("shop.yaml", []byte("url: "+server.URL+"\ndetail: {follow: url, fields: {name: h1}}"))
	must(err)
	site, err := scrape.NewSite(p, scrape.Options{Mode: source.HTTP}, pace.New(nil), &chrome.Pool{})
	must(err)
	defer site.Close()

	var due []publish.DuePage
	for i, name := range names {
		due = append(due, publish.DuePage{Address: fmt.Sprintf("%s/%s?id=%d", server.URL, name, i)})
	}
	result, err = Read(t.Context(), reading, Options{
		DB: db, Due: [][]publish.DuePage{due},
		Options: crawl.Options{Site: site, Run: run, Concurrency: 1, OnProgress: func(drain.Milestone) {}, OnNote: func(_, _ string) {}},
	})
	must(err)
	for batch, err := range drain.DecodeBatches(q.Staged(run.ID).Batches(t.Context(), publish.DetailList)) {
		must(err)
		fields := ""
		if len(batch.Records) > 0 {
			fields = batch.Records[0].Fields
		}
		committed = append(committed, fields)
	}
	return result, committed
}

func TestMissingPagesDoNotStopTheOthers(t *testing.T) {
	result, committed := read(t, t.Context(), slices.Concat([]string{"kettle"}, slices.Repeat([]string{"missing"}, crawl.MaxFailuresInARow), []string{"toaster"})...)
	want := slices.Concat([]string{`{"name":"kettle"}`}, make([]string, crawl.MaxFailuresInARow), []string{`{"name":"toaster"}`})
	if len(result.Failures) == 0 || cause.Of(result.Failures[0]) != cause.NotFound || !slices.Equal(committed, want) {
		t.Errorf("got %+v and the steps %q; want not found, and %q", result, committed, want)
	}
}

func TestASiteThatKeepsFailingIsLeftAlone(t *testing.T) {
	result, committed := read(t, t.Context(), append(slices.Repeat([]string{"refused"}, crawl.MaxFailuresInARow), "kettle")...)
	if result.Failures == nil || !slices.Equal(committed, make([]string, crawl.MaxFailuresInARow)) {
		t.Errorf("got %+v and the steps %q; want a failure, and only the %d failed steps", result, committed, crawl.MaxFailuresInARow)
	}
}

func TestATimeLimitIsNoFailure(t *testing.T) {
	reading, cancel := context.WithCancelCause(t.Context())
	cancel(cause.Limit.Errorf("stopped at --max-time"))
	result, committed := read(t, reading, "kettle")
	if result.Failures != nil || cause.Of(result.Limit) != cause.Limit || len(committed) > 0 {
		t.Errorf("got %+v and the steps %q; want only the limit", result, committed)
	}
}
