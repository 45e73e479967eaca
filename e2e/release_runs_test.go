package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/database"
)

var releasedProgram = flag.String("program", "", "with -release: the release's pagedrain, which makes runs.db")

// Signatures cover a list's address, so a kept database needs one with no port that changes. Each shop therefore
// acts as the proxy for this origin. A name that ends in .internal is known to be private, and is never looked up.
const keptOrigin = "http://shop.internal"

// A keptSite is a site that a release has run, to its end or until it was killed.
type keptSite struct {
	name    string
	newShop func(testing.TB) *shop
	query   string // of the list's address
	profile string // without the url
	mode    string
	killAt  string // part of the request at which the release was killed; empty if the run has ended
	// spared has parts of requests that the next run must not make.
	spared []string
}

func apiShop(t testing.TB) *shop     { return scripted(t, byPageNumber) }
func browserShop(t testing.TB) *shop { return scripted(t, "onScroll(signed)") }
func detailShop(t testing.TB) *shop  { return withPages(serverRendered(t), servedAbout) }
func cappedShop(t testing.TB) *shop {
	return newMarket(t, "http", marketState{stock: products(0, stock), size: batchSize, window: 36, totals: true}).shop
}

var refreshChanged = strings.Replace(detailFields, "follow: link", "follow: link\n  refresh: changed", 1)

var keptSites = []keptSite{
	{name: "killed-http", newShop: serverRendered, mode: "http", killAt: "page=5", spared: []string{"page=2", "page=3", "page=4"}},
	{name: "killed-api", newShop: apiShop, mode: "api", killAt: "page=6", spared: []string{"page=2", "page=3", "page=4", "page=5"}},
	// A browser cannot open a list halfway down, so it scrolls through every batch again.
	{name: "killed-browser", newShop: browserShop, mode: "browser", killAt: "page=5"},
	{name: "killed-details", newShop: detailShop, profile: detailFields, mode: "http", killAt: "/product/" + idOf(products(40, 1)[0]),
		spared: []string{"page=", "/product/" + idOf(products(0, 1)[0]), "/product/" + idOf(products(39, 1)[0])}},
	{name: "killed-split", newShop: cappedShop, query: "?min={from}&max={to}", profile: "split: {range: [0, 100], cap: 36}", mode: "http",
		killAt: "max=100&min=50&page=2", spared: []string{"min=0&max=100", "min=0&max=50", "min=50&max=100"}},

	{name: "ended-http", newShop: serverRendered, mode: "http"},
	{name: "ended-api", newShop: apiShop, mode: "api", spared: []string{"/kit.js"}}, // only discovery loads the script
	{name: "ended-api-fields", newShop: apiShop, profile: typedFields, mode: "api", spared: []string{"/kit.js"}},
	{name: "ended-browser", newShop: browserShop, mode: "browser"},
	{name: "ended-details", newShop: detailShop, profile: refreshChanged, mode: "http", spared: []string{"/product/"}},
}

func (k keptSite) startDrain(u *user, s *shop, flags ...string) *command {
	profile := u.write(k.name+".yaml", "url: "+keptOrigin+"/list"+k.query+"\n"+k.profile)
	return u.startDrain(profile, append(flags, "--proxy", s.url)...)
}

func TestRunsGoOnFromEarlierReleases(t *testing.T) {
	t.Parallel()
	if *release != "" {
		keepRuns(t, filepath.Join(releases, *release, "runs.db"))
	}
	kept, err := filepath.Glob(filepath.Join(releases, "*", "runs.db"))
	if len(kept) == 0 {
		t.Fatal("no release has kept its runs:", err)
	}
	for _, file := range kept {
		for _, site := range keptSites {
			t.Run(filepath.Base(filepath.Dir(file))+"/"+site.name, func(t *testing.T) {
				t.Parallel()
				if u, s := userOf(t, file), site.newShop(t); site.killAt != "" {
					site.resumes(u, s)
				} else {
					site.findsNoChange(u, s)
				}
			})
		}
	}
}

func (k keptSite) resumes(u *user, s *shop) {
	run := k.drainsAll(u, s)
	if report := run.report(); !report.Resumed || report.New != stock {
		u.Errorf("the run was not resumed: %+v", report)
	}
	if k.profile == detailFields {
		run.has("about", products(0, stock), about)
	}
}

func (k keptSite) findsNoChange(u *user, s *shop) {
	before := u.run(0, "export", k.name).column("_key")
	unchanged := func(run *command) {
		u.Helper()
		if report := run.report(); report.New+report.Changed+report.Gone != 0 || !slices.Equal(run.column("_key"), before) {
			u.Errorf("the records have changed: %+v", report)
		}
	}
	next := k.drainsAll(u, s)
	unchanged(next)
	if story := strings.Join(next.report().Lists[0].Story, "\n"); !strings.Contains(story, "as in the last run") {
		u.Errorf("the stored plan was not used: %s", story)
	}
	// A fresh discovery must come to the keys and the fields of the stored one.
	unchanged(k.startDrain(u, s, "--rediscover").ends(0))
}

// drainsAll checks that a run brings the whole stock without the requests that it should be spared.
func (k keptSite) drainsAll(u *user, s *shop) *command {
	u.Helper()
	run := k.startDrain(u, s).ends(0).concludes("complete", "").givesAll(products(0, stock))
	if mode := string(run.report().Mode); mode != k.mode {
		u.Errorf("the run was in %s mode, want %s", mode, k.mode)
	}
	for _, address := range s.asked("") {
		if slices.ContainsFunc(k.spared, func(part string) bool { return strings.Contains(address, part) }) {
			u.Errorf("the run asked for %s again", address)
		}
	}
	return run
}

func TestRecordsOfTheFirstReleaseAreKnown(t *testing.T) {
	t.Parallel()
	u := userOf(t, filepath.Join(releases, "1", "runs.db"))
	site := keptSite{name: "ended-http", profile: "stop_after_known: 5"}
	report := site.startDrain(u, serverRendered(t)).ends(0).concludes("capped", "known").report()
	if report.Pages != 2 || report.New+report.Changed+report.Gone != 0 {
		t.Errorf("got %+v", report)
	}
}

// userOf returns a user with a copy of a kept database. Its killed runs are made an hour old, because a run is
// resumed only after its lease has ended, and within a day.
func userOf(t *testing.T, file string) *user {
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	u.db = ""
	u.write("pagedrain.db", string(content))
	u.execSQL(fmt.Sprintf(`UPDATE runs SET started_at = %d, read_since = %[1]d, held_until = %[1]d WHERE state = 'open'`,
		time.Now().Add(-time.Hour).UnixMilli()))
	return u
}

func (u *user) execSQL(statement string) {
	u.Helper()
	db, err := database.OpenExisting(u.Context(), filepath.Join(u.folder, "pagedrain.db"))
	if err != nil {
		u.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.ExecContext(u.Context(), statement); err != nil {
		u.Fatal(err)
	}
}

// keepRuns has a release's program run each of keptSites, and keeps the database.
func keepRuns(t *testing.T, file string) {
	if _, err := os.Stat(file); err == nil || *releasedProgram == "" {
		t.Fatalf("-release needs -program, and does not replace %s", file)
	}
	u := newUser(t)
	u.db, u.program = "", *releasedProgram
	for _, site := range keptSites {
		s := site.newShop(t)
		if site.killAt == "" {
			site.startDrain(u, s).ends(0)
			continue
		}
		var reached atomic.Bool
		s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
			holds := strings.Contains(r.RequestURI, site.killAt)
			if holds {
				reached.Store(true)
				<-r.Context().Done()
			}
			return holds
		})
		run := site.startDrain(u, s, "--delay", "100ms") // so that a batch is committed before the next is asked for
		eventually(t, "a request with "+site.killAt, reached.Load)
		_ = run.Process.Kill()
		run.ends(-1)
	}
	// A holder's name stands for this machine, and the pace would hold later runs to its clock.
	u.execSQL(`UPDATE runs SET holder = 'elsewhere' WHERE holder <> ''; DELETE FROM pace; PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM`)
	if err := os.WriteFile(file, []byte(u.read("pagedrain.db")), 0o666); err != nil {
		t.Fatal(err)
	}
}
