//go:build fleet

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/testkit/servers"
)

// A fleet is a user with a database and a Temporal of their own.
type fleet struct {
	*user
	postgres *servers.Postgres
	temporal servers.Temporal
}

func newFleet(t testing.TB) *fleet {
	f := &fleet{postgres: servers.StartPostgres(t), temporal: servers.StartTemporal(t), user: newUser(t)}
	f.env = []string{"PAGEDRAIN_DB=" + f.postgres.Address, "PAGEDRAIN_TEMPORAL=" + f.temporal.Address}
	return f
}

// workers starts so many at once, so that they all find the database empty.
func (f *fleet) workers(count int, flags ...string) (workers []*daemon) {
	for range count {
		workers = append(workers, f.startDaemon(flags...))
	}
	for _, worker := range workers {
		worker.await()
	}
	return workers
}

func (f *fleet) askTemporal(args ...string) gjson.Result {
	f.Helper()
	said, _ := f.temporal.Ask(args...)
	return gjson.Parse(said)
}

// slowSites adds sites on hosts of their own. arrived is told of each request for a page, and may hold it up.
func (f *fleet) slowSites(count int, arrived func(site string, r *http.Request)) (names []string) {
	for n := range count {
		s, name := serverRendered(f.TB), fmt.Sprint("site-", n)
		s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/list" {
				arrived(name, r)
			}
			return false
		})
		f.addSite(name, s.typedProfile())
		names = append(names, name)
	}
	return names
}

func (d *daemon) requestAll(sites []string) (ids []string) {
	for _, site := range sites {
		ids = append(ids, d.request(site))
	}
	return ids
}

func TestFleetLosesAWorkerAndGetsAFrozenOneBack(t *testing.T) {
	f := newFleet(t)
	// The two that are to fail are held at the third page of every list, so that they fail with their hands full.
	var mu sync.Mutex
	held, moved, thaw := map[string]string{}, map[string]time.Time{}, make(chan struct{})
	sites := f.slowSites(60, func(site string, r *http.Request) {
		mu.Lock()
		holds := r.UserAgent() != "healthy" && number(r, "page") == 3
		if _, was := held[site]; holds {
			held[site] = r.UserAgent()
		} else if was && r.UserAgent() == "healthy" && moved[site].IsZero() {
			moved[site] = time.Now()
		}
		mu.Unlock()
		if holds {
			select {
			case <-thaw:
			case <-r.Context().Done():
			}
		}
		time.Sleep(100 * time.Millisecond)
	})
	var workers []*daemon
	for _, name := range []string{"killed", "frozen", "healthy"} {
		workers = append(workers, f.startDaemon("--max-runs", "4", "--user-agent", name))
	}
	killed, frozen, healthy := workers[0].await(), workers[1].await(), workers[2].await()
	ids := frozen.requestAll(sites)
	count := func(of func() int) int { mu.Lock(); defer mu.Unlock(); return of() }
	eventually(t, "both have their hands full", func() bool { return count(func() int { return len(held) }) == 8 })
	killed.kill()
	_ = frozen.Process.Signal(syscall.SIGSTOP)
	failed := time.Now()
	close(thaw) // so the frozen one wakes up with an answer to commit
	eventually(t, "their lists have moved", func() bool { return count(func() int { return len(moved) }) == 8 })
	time.Sleep(time.Until(failed.Add(21 * time.Second))) // past its lease
	_ = frozen.Process.Signal(syscall.SIGCONT)

	for i, site := range sites {
		healthy.has(healthy.done(ids[i]), "[verdict,pages,extracted,loaded,new]", `["complete",6,67,67,67]`)
		frozen.has(frozen.api("/sites/"+site+"/runs"), "#", "1")
		frozen.has(frozen.api("/sites/"+site+"/records"), "#", "67")
	}
	if err := f.postgres.Exec(`DO $$ BEGIN ASSERT (SELECT count(*) FROM steps WHERE batch IS NOT NULL) = 360; END $$`); err != nil {
		t.Errorf("a batch was staged twice: %v", err)
	}
	mu.Lock()
	defer mu.Unlock()
	for site, worker := range held {
		t.Logf("the list of %s left the %s worker after %.1f s", site, worker, moved[site].Sub(failed).Seconds())
	}
	frozen.stop()
	healthy.stop()
}

func TestFleetKeepsOnePaceAndSharesItsKeys(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t), serverRendered(t)
	var mu sync.Mutex
	var times []time.Time
	s.misbehave(func(http.ResponseWriter, *http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		times = append(times, time.Now())
		return false
	})
	var sites []string
	for n := range 4 {
		sites = append(sites, fmt.Sprint("site-", n))
		f.addSite(sites[n], fmt.Sprintf("url: ['%s?a', '%[1]s?page=4']", s.list))
	}
	workers := f.workers(3, "--delay", "150ms", "--max-runs", "2", "--concurrency", "2")
	start := time.Now()
	for i, id := range workers[0].requestAll(sites) {
		workers[0].has(workers[i%3].done(id), "[verdict,loaded]", `["complete",67]`)
	}
	mu.Lock()
	defer mu.Unlock()
	// A busy machine can only make the last one later.
	if took, least := times[len(times)-1].Sub(start), time.Duration(len(times)-1)*150*time.Millisecond; took < least {
		t.Errorf("%d requests came within %s", len(times), took)
	}
}

func TestFleetSchedulesFollowTheProfilesAndRunsCanBeCancelled(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t), serverRendered(t)
	const secret = "hush-of-the-profile"
	f.addSite("often", serverRendered(t).typedProfile("schedule: '@every 2s'", "headers: {X-Key: "+secret+"}", "output: out/often.csv"))
	f.addSite("rare", s.typedProfile("schedule: 30 2 29 2 *", "timezone: Europe/Berlin"))
	workers := f.workers(2)
	a, b := workers[0], workers[1]
	a.until("/sites/often/runs", "#(id==2).verdict", "complete")
	next := func(site string) gjson.Result {
		return f.askTemporal("schedule", "describe", "--schedule-id", "pagedrain/due/"+site).Get("info.futureActionTimes.0")
	}
	if ours, theirs := b.api("/sites/rare").Get("next_run"), next("rare"); !ours.Time().Equal(theirs.Time()) {
		t.Errorf("the next run is at %s, and by Temporal at %s", ours, theirs)
	}
	history, _ := f.temporal.Ask("workflow", "show", "--workflow-id", "pagedrain/run/often")
	for _, payload := range regexp.MustCompile(`"data": *"([^"]*)"`).FindAllStringSubmatch(history, -1) {
		text, _ := base64.StdEncoding.DecodeString(payload[1])
		history += string(text)
	}
	if !strings.Contains(history, `"Site":"often"`) || regexp.MustCompile(secret+"|kettle|/list").MatchString(history) {
		t.Errorf("the history has less or more than ids: %s", history)
	}
	f.addSite("rare", s.typedProfile("schedule: '@yearly'"))
	_ = os.Remove(filepath.Join(f.folder, "profiles", "often.yaml"))
	eventually(t, "the schedules follow", func() bool { return !next("often").Exists() && strings.HasSuffix(next("rare").Str, "-01-01T00:00:00Z") })
	eventually(t, "the output is written", func() bool { _, err := os.Stat(filepath.Join(f.folder, "out", "often.csv")); return err == nil })

	for _, cancel := range []func(id string){
		func(id string) { b.ask(200, "DELETE /api/v1/runs/"+id) },
		func(string) { f.askTemporal("workflow", "cancel", "--workflow-id", "pagedrain/run/rare") },
	} {
		await := s.stallAt(t, 3)
		id := a.request("rare")
		await()
		b.until("/runs/"+id, "[state,pages]", `["running",2]`)
		cancel(id)
		a.has(a.done(id), "[verdict,cause]", `["failed","cancelled"]`)
		eventually(t, "its worker has let go", func() bool { return a.metric("pagedrain_active_runs")+b.metric("pagedrain_active_runs") == 0 })
	}
	f.askTemporal("schedule", "trigger", "--schedule-id", "pagedrain/due/rare")
	a.until("/sites/rare", "records", "67")
}

func TestFleetExpectsALocalScheduleWhenTemporalStartsIt(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.env = append(f.env, "TZ=Pacific/Chatham") // the workers' zone, and not the server's
	f.addSite("shop", "url: "+newShop(t).list+"\nschedule: 0 3 29 2 *\ntimezone: Local")
	d := f.workers(1)[0]
	eventually(t, "the worker and Temporal agree on the next run", func() bool {
		theirs := f.askTemporal("schedule", "describe", "--schedule-id", "pagedrain/due/shop").Get("info.futureActionTimes.0").Time()
		return theirs.Local().Format("01-02 15:04") == "02-29 03:00" && d.api("/sites/shop").Get("next_run").Time().Equal(theirs)
	})
}

func TestFleetGoesOnThroughARestartAndAChangeOfProfile(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t), serverRendered(t)
	f.addSite("shop", s.typedProfile())
	await, d := s.stallAt(t, 3), f.workers(1)[0]
	id := d.request("shop")
	await()
	d.stop()
	f.addSite("shop", "url: "+s.list+"\nfields: {name: h3}")
	var restarted atomic.Bool
	stopped := make(chan struct{})
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 4 && !restarted.Swap(true) {
			f.postgres.Stop()
			close(stopped)
		}
		return false
	})
	d = f.workers(1)[0]
	eventually(t, "the run has begun anew", restarted.Load)
	<-stopped
	f.postgres.Start()
	d.has(d.done(id), "[verdict,loaded]", `["complete",67]`)
	d.has(d.api("/sites/shop/records"), `#(name%"* *")#|#`, "67")
	d.stop()
	d.keepsSecret(servers.Password)
}

func TestFleetTakesMoreListsThanOneHistoryHolds(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t), newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		write(w, "text/html", page(cardsOf([]product{{number(r, "c"), "Thing " + r.FormValue("c"), "1.00"}}), ""))
	})
	f.addSite("shop", "url: "+s.list+"?c=[1-520]\n"+typedFields)
	d := f.workers(2, "--concurrency", "16", "--mode", "http")[0]
	id := d.request("shop")
	eventually(t, "the history goes on in another", func() bool {
		return slices.ContainsFunc(f.askTemporal("workflow", "list").Array(), func(w gjson.Result) bool {
			return strings.HasSuffix(w.Get("status").Str, "CONTINUED_AS_NEW") && w.Get("historyLength").Int() < 4000
		})
	})
	d.has(d.done(id), "[verdict,loaded,lists.#]", `["complete",520,520]`)
}

func TestFleetTakesLongNamesInAnyScript(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t), serverRendered(t)
	long := strings.Repeat("ü", 127)
	for _, end := range []string{"a", "b"} {
		f.addSite(end, s.typedProfile("name: "+long+end, "schedule: '@every 2s'"))
	}
	d := f.workers(1)[0]
	d.until("/sites", "#.records", "[67,67]")
	for _, id := range f.askTemporal("workflow", "list").Get("#.execution.workflowId").Array() {
		if len(id.Str) > 255 {
			t.Errorf("Temporal on a SQL database would refuse %s", id)
		}
	}
	_ = os.Remove(filepath.Join(f.folder, "profiles", "a.yaml"))
	eventually(t, "one schedule is left", func() bool { return f.askTemporal("schedule", "list").Get("#").Int() == 1 })
}

// BenchmarkFleet times 60 sites of six pages, each page a second late, on one worker and on three.
func BenchmarkFleet(b *testing.B) {
	seconds := map[int]float64{}
	for _, count := range []int{1, 3} {
		f := newFleet(b)
		sites := f.slowSites(60, func(string, *http.Request) { time.Sleep(time.Second) })
		workers := f.workers(count, "--max-runs", "4")
		started := time.Now()
		for _, id := range workers[0].requestAll(sites) {
			workers[0].has(workers[0].done(id), "[verdict,loaded]", `["complete",67]`)
		}
		seconds[count] = time.Since(started).Seconds()
		b.ReportMetric(seconds[count], fmt.Sprintf("s/%d-workers", count))
		for _, worker := range workers {
			worker.stop()
		}
	}
	b.ReportMetric(seconds[3]/seconds[1], "ratio")
}

// BenchmarkFleetCosts measures what a batch of 50 cards and a run of one list cost each part of a fleet, on a site's second run.
func BenchmarkFleetCosts(b *testing.B) {
	const sites, size = 20, 50
	f := newFleet(b)
	f.addSite("idle", "url: "+newShop(b).list)
	d := f.workers(1, "--mode", "http")[0]
	measure := func(pages int) (costs [5]float64) {
		s := newShop(b)
		s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
			n, list := max(number(r, "page"), 1), []product{}
			for i := n * size; i < (n+1)*size; i++ {
				list = append(list, product{i, fmt.Sprint(colours[i%7], " ", things[i%11], " ", i), "9.99"})
			}
			write(w, "text/html", page(cardsOf(list)+strings.Repeat(fmt.Sprintf(`<a href="?page=%d">Next</a>`, n+1), min(pages-n, 1)), ""))
		})
		var names []string
		for n := range sites {
			names = append(names, fmt.Sprint("site-", pages, "-", n))
			f.addSite(names[n], s.typedProfile("delay: 1ms"))
		}
		d.until("/sites", fmt.Sprintf(`#(site%%"site-%d-*")#|#`, pages), fmt.Sprint(sites))
		for round := range 2 {
			before := f.costs(d)
			ids := d.requestAll(names)
			for strings.Count(d.stderr.String(), fmt.Sprintf(`"run ended","site":"site-%d-`, pages)) < sites*(round+1) { // asking would cost too
				time.Sleep(50 * time.Millisecond)
			}
			for i, after := range f.costs(d) {
				costs[i] = (after - before[i]) / sites
			}
			d.has(d.done(ids[0]), "loaded", fmt.Sprint(pages*size))
		}
		return costs
	}
	short, long := measure(2), measure(102)
	for i, unit := range []string{"worker-ms", "postgres-ms", "temporal-ms", "commits", "wal-kB"} {
		batch := (long[i] - short[i]) / 100
		b.ReportMetric(batch, unit+"/batch")
		b.ReportMetric(short[i]-2*batch, unit+"/run")
	}
}

// costs returns the processor time of the worker, PostgreSQL and Temporal so far, and the database's commits and log.
func (f *fleet) costs(worker *daemon) (costs [5]float64) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		text, _ := os.ReadFile(path)
		if fields := strings.Fields(string(text)); len(fields) > 16 {
			for i, pid := range []int{worker.Process.Pid, f.postgres.PID, f.temporal.PID} {
				for _, ticks := range fields[13:17] {
					if spent, _ := strconv.ParseFloat(ticks, 64); fields[0] == fmt.Sprint(pid) || fields[3] == fmt.Sprint(pid) {
						costs[i] += 10 * spent
					}
				}
			}
		}
	}
	f.db = f.postgres.Address
	_, _ = fmt.Sscan(f.query(`SELECT pg_current_xact_id() || ' ' || (pg_current_wal_lsn() - '0/0') / 1000`), &costs[3], &costs[4])
	return costs
}
