// Package engine makes a run: it finds the way to read each list of a site, drains them through the queue,
// comes to a verdict and publishes. Start with [Engine.Run].
package engine

import (
	"cmp"
	"context"
	"database/sql"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/signature"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// Engine runs sites on one database. They share a pace and a browser.
type Engine struct {
	db     *sql.DB
	queue  *queue.Queue
	pacer  *pace.Pacer
	chrome *chrome.Pool
	joined joined
}

// New returns an engine, which starts no browser until a list needs one. Call [Engine.Close] to end that.
func New(ctx context.Context, db *sql.DB, options browser.Options) (*Engine, error) {
	q, err := queue.Open(ctx, db)
	if err != nil {
		return nil, err
	}
	return &Engine{db: db, queue: q, pacer: pace.New(db), chrome: &chrome.Pool{Options: options}, joined: joined{runs: map[[2]int64]*joinedRun{}}}, nil
}

// Queue returns the queue that holds the engine's runs.
func (e *Engine) Queue() *queue.Queue { return e.queue }

// PaceWith has the engine keep its pace with the processes that use another database than its own.
func (e *Engine) PaceWith(db *sql.DB) { e.pacer = pace.New(db) }

// LimitBrowsers lets only so many sites use Chrome at once. Call it before any run.
func (e *Engine) LimitBrowsers(sites int) { e.chrome.Seats = semaphore.NewWeighted(int64(sites)) }

// Browsers is how many Chromes are running.
func (e *Engine) Browsers() int { return e.chrome.Running() }

// AwaitingBrowser is how many runs wait for their turn at Chrome.
func (e *Engine) AwaitingBrowser() int { return e.chrome.Waiting() }

// Close ends the browser.
func (e *Engine) Close() {
	e.Forget(0)
	e.chrome.Close()
}

// Job is a site, and how to read it this time.
type Job struct {
	Site        profile.Profile
	Run         int64 // the queued or interrupted run to make; 0 for whichever the site has, or a new one
	Mode        source.Mode
	List        int // which of the page's lists to take, from 1; 0 for the likeliest
	Delay       time.Duration
	UserAgent   string
	Proxies     []*url.URL // one for each list, in turn
	Concurrency int
	PaceRobots  bool // see [fetch.Options]

	MaxPages, MaxRecords int
	MaxTime              time.Duration

	Restart, Rediscover bool
	Force               bool // pass the gate
	DryRun              bool // only marks the report: the caller has given the engine a database to throw away

	// These may be nil. The first two are called by one goroutine at a time.
	OnProgress func(Progress)
	OnNote     func(address, note string)
	OnAnswer   func(status int) // see [fetch.Options]

	opened time.Time // if another process has opened the run
}

// NewSite readies the job's site for reading. The caller must close it.
func (job Job) NewSite(pacer *pace.Pacer, pool *chrome.Pool) (*scrape.Site, error) {
	return scrape.NewSite(job.Site, scrape.Options{
		Options: visit.Options{Delay: job.Delay, UserAgent: job.UserAgent, Proxies: job.Proxies, PaceRobots: job.PaceRobots, OnAnswer: job.OnAnswer},
		Mode:    job.Mode, List: job.List, Rediscover: job.Rediscover, Today: cmp.Or(job.opened, time.Now()),
	}, pacer, pool)
}

// A siteRun is a job in progress.
type siteRun struct {
	Job
	site *scrape.Site
	memory
	signatures signature.Set
	engine     *Engine
	run        *queue.Run
	scrubber   *secret.Scrubber
	started    time.Time
	budget     *drain.Budget
	numbers    map[string]int // of the lists, by address
	ledTo      sync.Map       // those of the addresses that another list has linked to as its next page
	lists      []listResult
	reporter   reporter

	catchingUp sync.Mutex
	lessons    atomic.Int64 // of a [Ticket], that have been recalled

	evidenced     atomic.Int32                 // lists that have gone wrong
	unvouched     atomic.Pointer[loginFailure] // why the run may have read a guest's list
	loginEvidence map[string][]byte

	unread        *verdict.Outcome // why a detail page was not read
	pausedDetails bool             // the run may go on with them later
}

// prepare readies a job. The caller must close the result.
func (e *Engine) prepare(ctx context.Context, job Job) (_ *siteRun, err error) {
	s := &siteRun{Job: job, engine: e, started: time.Now(), scrubber: job.Site.Scrubber(),
		budget: &drain.Budget{MaxPages: job.MaxPages, MaxRecords: job.MaxRecords}, numbers: map[string]int{}}
	if s.site, err = job.NewSite(e.pacer, e.chrome); err != nil {
		return nil, err
	}
	s.signatures, s.lists = job.signatures(s.site), make([]listResult, len(s.site.Addresses))
	for number, address := range s.site.Addresses {
		s.numbers[address] = number
	}
	s.memory, err = recall(ctx, e.db, job.Site.Name, s.numbers)
	s.site.PinKeys(s.scheme)
	return s, err
}

// Close closes the connections.
func (s *siteRun) Close() { s.site.Close() }

func (s *siteRun) staged() queue.Staged { return s.engine.queue.Staged(s.run.ID) }
