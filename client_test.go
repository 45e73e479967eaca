package pagedrain_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

func open(t *testing.T, options pagedrain.Options) *pagedrain.Client {
	t.Helper()
	client, err := pagedrain.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := client.Close(); err != nil {
			t.Error(err)
		}
	})
	return client
}

var fast = pagedrain.Options{Delay: pagedrain.NoDelay, NoSandbox: true}

// serve returns the address of the list that a handler serves.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/teas"
}

func mustRun(t *testing.T, client *pagedrain.Client, job pagedrain.Job) pagedrain.Report {
	t.Helper()
	report, err := client.Run(t.Context(), job)
	if err != nil || report.Verdict != pagedrain.Complete {
		t.Fatalf("%s, %v", report.Verdict, err)
	}
	return report
}

func count(ctx context.Context, client *pagedrain.Client, site string) (rows int, _ error) {
	for _, err := range client.Records(ctx, site) {
		if err != nil {
			return rows, err
		}
		rows++
	}
	return rows, nil
}

func TestTheZeroOptionsArePolite(t *testing.T) {
	var requests atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "pagedrain/") {
			t.Errorf("the User-Agent is %q", r.UserAgent())
		}
		if r.URL.Path == "/robots.txt" {
			_, _ = io.WriteString(w, "User-agent: *\nDisallow: /teas?secret\n")
			return
		}
		requests.Add(1)
		serveTeas(w, r)
	})
	client, started := open(t, pagedrain.Options{}), time.Now()
	mustRun(t, client, pagedrain.URL(address))
	if took := time.Since(started); took < time.Duration(requests.Load()-1)*time.Second {
		t.Errorf("%d requests took %s", requests.Load(), took)
	}
	report, err := client.Run(t.Context(), pagedrain.URL(address+"?secret"))
	if report.Verdict != pagedrain.Disallowed || !errors.Is(err, pagedrain.ErrMissingRecords) {
		t.Errorf("%s, %v", report.Verdict, err)
	}
	if _, err := count(t.Context(), client, report.Site); !errors.Is(err, pagedrain.ErrUnknownSite) {
		t.Errorf("the records of a site that was never read: %v", err)
	}
}

// stallingShop holds the first request for its last page until the client gives up, and closes stalled meanwhile.
func stallingShop(t *testing.T) (address string, stalled chan struct{}) {
	var hasStalled atomic.Bool
	stalled = make(chan struct{})
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "3" && !hasStalled.Swap(true) {
			close(stalled)
			<-r.Context().Done()
			return
		}
		serveTeas(w, r)
	}), stalled
}

func TestAnInterruptedRunIsResumed(t *testing.T) {
	for _, want := range []error{context.Canceled, pagedrain.ErrClosed} {
		address, stalled := stallingShop(t)
		options := fast
		options.DB = filepath.Join(t.TempDir(), "shop.db")
		client := open(t, options)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		// The commit of the first batch has ended by the time that the second is reported.
		job, secondBatch := pagedrain.URL(address), make(chan struct{})
		reached := sync.OnceFunc(func() { close(secondBatch) })
		job.OnProgress = func(p pagedrain.Progress) {
			if p.Records == 2*teasPerPage {
				reached()
			}
		}
		var running sync.WaitGroup
		running.Go(func() {
			if report, err := client.Run(ctx, job); err != want || report.Verdict != "" {
				t.Errorf("%q, %v; want no verdict, and %v", report.Verdict, err, want)
			}
		})
		<-stalled
		<-secondBatch
		if _, err := client.Run(ctx, job); !errors.Is(err, pagedrain.ErrBusy) {
			t.Errorf("a second run of the site: %v", err)
		}
		if want == context.Canceled {
			cancel()
		} else {
			_ = client.Close()
			if _, err := client.Inspect(ctx, job); err != want {
				t.Errorf("after Close: %v", err)
			}
			client = open(t, options)
		}
		running.Wait()
		if report := mustRun(t, client, job); !report.Resumed || report.Loaded != pages*teasPerPage {
			t.Errorf("after %v: %+v", want, report)
		}
	}
}

func TestSitesRunAtOnceAndALoopMayCallTheClient(t *testing.T) {
	const many = 3000 // more than are read ahead
	padding := strings.Repeat("tea ", 100)
	big := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		objects := make([]string, many)
		for i := range objects {
			objects[i] = fmt.Sprintf(`{"id":%d,"name":"Tea %[1]d","text":%q}`, i+1, padding)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"total":%d,"items":[%s]}`, many, strings.Join(objects, ","))
	})
	for _, db := range []string{"", filepath.Join(t.TempDir(), "shop.db")} {
		options := fast
		options.DB = db
		client := open(t, options)
		site := mustRun(t, client, pagedrain.URL(big)).Site
		for _, err := range client.Records(t.Context(), site) {
			if err != nil {
				t.Fatal(err)
			}
			var running sync.WaitGroup
			for range 3 {
				job := pagedrain.URL(serve(t, serveTeas))
				running.Go(func() {
					report, runErr := client.Run(t.Context(), job)
					if rows, err := count(t.Context(), client, report.Site); rows != pages*teasPerPage {
						t.Errorf("%d rows: %v, %v", rows, runErr, err)
					}
				})
			}
			running.Wait()
			break
		}
		if rows, err := count(t.Context(), client, site); rows != many {
			t.Errorf("%d rows, %v", rows, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		var errs []error
		for _, err := range client.Records(ctx, site) {
			errs = append(errs, err)
			cancel()
		}
		cancel()
		if len(errs) != 2 || errs[1] != context.Canceled {
			t.Errorf("a loop that was cancelled got %v", errs)
		}
	}
}

func TestAProfilesOutputIsWrittenAndItsAlertIsSent(t *testing.T) {
	var alerts atomic.Int32
	webhook := serve(t, func(http.ResponseWriter, *http.Request) { alerts.Add(1) })
	folder := t.TempDir()
	job, output := pagedrain.Job{ProfilePath: filepath.Join(folder, "teas.yaml")}, filepath.Join(folder, "teas.csv")
	text := fmt.Sprintf("url: %s\noutput: %q\nnotify: [{url: %q, when: [broken]}]\n", serve(t, failingAt("3", http.StatusForbidden)), output, webhook)
	if err := os.WriteFile(job.ProfilePath, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := open(t, fast).Run(t.Context(), job)
	if !errors.Is(err, pagedrain.ErrMissingRecords) || report.Site != "teas" || alerts.Load() != 1 {
		t.Fatalf("site %s, %d alerts, %v", report.Site, alerts.Load(), err)
	}
	if !strings.Contains(report.Hint, "Job.AuthFile") || !strings.HasSuffix(err.Error(), report.Hint) {
		t.Errorf("the hint is %q, and the error %q", report.Hint, err)
	}
	if csv, err := os.ReadFile(output); !strings.Contains(string(csv), "Tea no. 10") {
		t.Errorf("the output is %q, %v", csv, err)
	}
}

func TestAnErrorSaysWhatToDoWithoutFlags(t *testing.T) {
	address, client := serve(t, serveTeas), open(t, fast)
	check := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) || hint.NamesFlag(err.Error()) {
			t.Errorf("got %v, want %q and no flag", err, want)
		}
	}
	for want, job := range map[string]pagedrain.Job{
		"neither a URL nor a profile": {},
		"both a URL and a profile":    {URL: address, Profile: "url: " + address},
		"go.mod":                      pagedrain.URL("go.mod"),
		"profile:2:1":                 pagedrain.Profile([]byte("url: " + address + "\ncrad: li")),
		"reading the profile":         {ProfilePath: "missing.yaml"},
		"cannot be negative":          {URL: address, MaxPages: -1},
		`"fast" is none of`:           {URL: address, Mode: "fast"},
		"leave out Job.List":          {Profile: "url: " + address + "\ncard: li", List: 2},
	} {
		_, err := client.Run(t.Context(), job)
		check(err, want)
	}
	_, err := pagedrain.Open(t.Context(), pagedrain.Options{DB: filepath.Join(t.TempDir(), "missing", "shop.db")})
	check(err, "give Options.DB a path")
	_, err = pagedrain.Open(t.Context(), pagedrain.Options{UserAgent: "two\nlines"})
	check(err, "Options.UserAgent must be")

	// The test's own program stands in for a Chrome that exits at once: it knows none of Chrome's flags.
	_, err = open(t, pagedrain.Options{Delay: pagedrain.NoDelay, Browser: os.Args[0]}).Run(t.Context(), pagedrain.Job{URL: address, Mode: "browser"})
	if err == nil || !strings.Contains(err.Error(), "in a container, or where Chrome says that it has no usable sandbox, try Options.NoSandbox") {
		t.Errorf("got %v", err)
	}
}

func TestTheCallersOwnTextIsNotReworded(t *testing.T) {
	address, client := serve(t, serveTeas), open(t, fast)
	path := filepath.Join(t.TempDir(), "teas.yaml")
	if err := os.WriteFile(path, []byte("url: "+address+"\nmode: a --db"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, job := range map[string]pagedrain.Job{
		"the card li --list": {Profile: "url: " + address + "\ncard: li --list", Mode: "http"},
		"cannot be a --db":   {ProfilePath: path},
		"my --files too":     {URL: address, AuthFile: "my --files too"},
	} {
		if _, err := client.Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	job := pagedrain.Job{URL: address + "?q=git add --force", Mode: "http", MaxRecords: 2}
	report, err := client.Run(t.Context(), job)
	if len(report.Lists) != 1 || report.Lists[0].URL != job.URL || report.Reason != "stopped at Job.MaxRecords 2" {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestProfilesWithoutANameKeepTheirRecordsApart(t *testing.T) {
	client, address := open(t, fast), serve(t, serveTeas)
	first := mustRun(t, client, pagedrain.Profile("url: "+address))
	other := mustRun(t, client, pagedrain.Profile("url: "+serve(t, serveTeas)))
	if !strings.HasPrefix(first.Site, "127.0.0.1-teas-") || other.Site == first.Site || other.New != pages*teasPerPage {
		t.Errorf("the sites are %q and %q, with %d new records", first.Site, other.Site, other.New)
	}
	siteWithKey := func(key string) string {
		t.Setenv("API_KEY", key)
		return mustRun(t, client, pagedrain.Profile("url: "+address+"?api_key=${API_KEY}")).Site
	}
	if before, after := siteWithKey("k3y-0f-january-91c4"), siteWithKey("k3y-0f-february-27d8"); before != after {
		t.Errorf("a new key has renamed the site from %q to %q", before, after)
	}
}

func TestCloseLeavesNoChromeAndNoGoroutine(t *testing.T) {
	before, shop := runtime.NumGoroutine(), newShop()
	client := open(t, fast)
	report := mustRun(t, client, pagedrain.Job{URL: shop.URL + "/teas", Mode: "browser"})
	if report.Mode != "browser" || report.Loaded != pages*teasPerPage {
		t.Errorf("%+v", report)
	}
	if err := client.Close(); err != nil {
		t.Fatal(err)
	}
	shop.Close()
	// A goroutine waits for each Chrome, so none is left if no goroutine is. Those of closed connections take a moment to end.
	for deadline := time.Now().Add(20 * time.Second); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<20)
			t.Fatalf("these goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
	}
}
