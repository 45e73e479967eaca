package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/database"
)

// lookingDaemon returns a daemon that has no Chrome, and the address of a site with two lists. That site's page
// /hanging is never answered; hanging gets a value for each request of it.
func lookingDaemon(t *testing.T) (d *Daemon, site string, hanging chan struct{}) {
	hanging = make(chan struct{}, 2*maxLooksAtOnce)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hanging" {
			hanging <- struct{}{}
			<-r.Context().Done()
			return
		}
		page := "<!doctype html><main>"
		for i := range 9 {
			page += fmt.Sprintf(`<article><h3><a href="/tea/%d">Green tea number %[1]d</a></h3><p>€%[1]d.50</p></article>`, i)
		}
		page += "</main><section>"
		for i := range 4 {
			page += fmt.Sprintf(`<div class="story"><h4><a href="/news/%d">News of day %[1]d</a></h4><time>2024-05-1%[1]d</time></div>`, i)
		}
		_, _ = fmt.Fprint(w, page)
	}))
	t.Cleanup(server.Close)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "teas.yaml"), []byte("url: "+server.URL+"/teas # ours\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := database.Open(t.Context(), database.Memory)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	d, err = New(t.Context(), Options{
		Folder: folder, Edit: true, DB: db, Reader: db, Chrome: browser.Options{Path: "/no/such/chrome"}, MaxBrowsers: 1, Log: slog.New(slog.DiscardHandler),
		Job: func(site profile.Profile) (engine.Job, error) {
			return engine.Job{Site: site, Mode: source.Auto, UserAgent: "pagedrain/test"}, nil
		},
	}, Local)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.tasks.stop)
	return d, server.URL, hanging
}

func awaitLook(t *testing.T, d *Daemon, request LookRequest) LookStatus {
	t.Helper()
	id, err := d.StartLook(request)
	if err != nil {
		t.Fatal(err)
	}
	status, err := d.AwaitLook(t.Context(), id)
	if err != nil || status.Err != nil {
		t.Fatal(err, status.Err)
	}
	return status
}

func TestALookGivesAProfileForEachListAndExpires(t *testing.T) {
	d, site, _ := lookingDaemon(t)
	first := awaitLook(t, d, LookRequest{Address: " <" + site + "/teas>\r\n"})
	id, err := d.SwitchList(first.ID, 2)
	second, _ := d.Look(id)
	if err != nil || !second.Done || !strings.Contains(first.Text, "Green tea number 0") || !strings.Contains(second.Text, "card: div.story") {
		t.Fatalf("the profiles are\n%s\n%s\n(%v)", first.Text, second.Text, err)
	}
	if back, _ := d.SwitchList(id, 1); back != first.ID {
		t.Errorf("the first list is looked at again")
	}
	if _, err := d.SwitchList(id, 7); !errors.Is(err, ErrNotFound) {
		t.Errorf("a list that the page lacks gives %v", err)
	}

	file, _ := d.ProfileFile("teas")
	stored := awaitLook(t, d, LookRequest{Site: "teas"})
	if !strings.HasPrefix(stored.Text, file.Text) || !strings.Contains(stored.Text, "  price_amount: ") || stored.Version != file.Version {
		t.Errorf("the site's profile has become\n%s", stored.Text)
	}

	d.looks.trim(time.Now().Add(lookLifetime - time.Minute))
	if _, err := d.Look(first.ID); err != nil {
		t.Errorf("a recent look is forgotten: %v", err)
	}
	d.looks.trim(time.Now().Add(lookLifetime + time.Minute))
	if _, err := d.Look(first.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("an old look gives %v", err)
	}
}

func TestLooksAreBoundedAndStopped(t *testing.T) {
	d, site, hanging := lookingDaemon(t)
	for _, address := range []string{"", "teas.yaml", "file:///teas.html", "ftp://127.0.0.1/teas", site + "/?key=${HOME}"} {
		if _, err := d.StartLook(LookRequest{Address: address}); !errors.Is(err, ErrBadAddress) {
			t.Errorf("%q gives %v", address, err)
		}
	}
	request := LookRequest{Address: site + "/hanging"}
	var ids []string
	for range maxLooksAtOnce {
		id, err := d.StartLook(request)
		if ids = append(ids, id); err != nil {
			t.Fatal(err)
		}
		<-hanging
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if status, _ := d.AwaitLook(ended, ids[0]); status.Done || status.Notes[len(status.Notes)-1] != "Waiting for the site to answer" {
		t.Errorf("a look at a hanging site is %+v", status)
	}
	if _, err := d.StartLook(request); !errors.Is(err, ErrTooManyLooks) {
		t.Errorf("one look too many gives %v", err)
	}
	d.CancelLook(ids[0])
	awaitLook(t, d, LookRequest{Address: site + "/teas"})

	d.tasks.stop()
	if status, _ := d.Look(ids[1]); !status.Done || cause.Of(status.Err) != cause.Cancelled {
		t.Errorf("after the stop, a look is %+v", status)
	}
	if _, err := d.StartLook(request); !errors.Is(err, ErrConflict) {
		t.Errorf("after the stop, a new look gives %v", err)
	}
}

func TestATypedAddressOwesNothingToASiteOfTheSameName(t *testing.T) {
	d, site, _ := lookingDaemon(t)
	job, _, err := d.lookJob(LookRequest{Address: site + "/teas"})
	if err != nil {
		t.Fatal(err)
	}
	if report, err := d.Engine.Run(t.Context(), job); err != nil || !report.Succeeded() {
		t.Fatal(report, err)
	}
	news := awaitLook(t, d, LookRequest{Address: site + "/teas", List: 2})
	if !strings.Contains(news.Text, "card: div.story") || strings.Contains(news.Text, "price_amount") {
		t.Errorf("the news, which have no prices, get the profile\n%s", news.Text)
	}
}

func TestALookThatMeetsItsDeadlineSaysSo(t *testing.T) {
	d, site, _ := lookingDaemon(t)
	job, _, err := d.lookJob(LookRequest{Address: site + "/hanging"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if taken, err := d.takeLook(ctx, job, &task{}); taken != nil || !errors.Is(err, ErrLookTimeout) || hint.Of(err) == "" {
		t.Errorf("the look gives %+v and %v", taken, err)
	}
}

func TestAnInspectionEndsWhenItsClientLeaves(t *testing.T) {
	d, site, hanging := lookingDaemon(t)
	ctx, leave := context.WithCancel(t.Context())
	go func() { <-hanging; leave() }()
	if _, err := d.Inspect(ctx, site+"/hanging", 0); cause.Of(err) != cause.Cancelled || len(d.looks.byID) != 0 {
		t.Errorf("the inspection gives %v, and leaves %d looks", err, len(d.looks.byID))
	}
}

func TestTheLooksThatWereUsedLongestAgoMakeRoom(t *testing.T) {
	now := time.Now()
	held := looks{byID: map[string]*look{}}
	hold := func(minutesAgo int) *look {
		l := newLook(LookRequest{}, engine.Job{}, ProfileFile{})
		l.task, l.lastUsed = &task{cancel: func() {}}, now.Add(-time.Duration(minutesAgo)*time.Minute)
		held.byID[l.id] = l
		return l
	}
	for range maxHeldLooks {
		hold(1).finish(nil, ErrLookTimeout)
	}
	oldest, underWay := hold(2), hold(3)
	oldest.finish(nil, ErrLookTimeout)
	held.trim(now)
	if held.byID[oldest.id] != nil || held.byID[underWay.id] == nil || len(held.byID) != maxHeldLooks+1 {
		t.Errorf("%d looks are held, the oldest as %v", len(held.byID), held.byID[oldest.id])
	}
}
