// Package engine takes a run through its steps. Start with [Engine.Run].
//
// A run is begun or resumed in the queue. Its login is checked, its lists are read, then its detail pages and files,
// and the login is checked again. One transaction then publishes the run and closes it. The engine owns the order of
// these steps and the hold on the run. The work is done in the packages drain, split, details, download and publish.
package engine

import (
	"context"
	"database/sql"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/queue"
)

// Engine runs sites on one database. They share a pace and a browser.
type Engine struct {
	db     *sql.DB
	queue  *queue.Queue
	pacer  *pace.Pacer
	chrome *chrome.Pool
	joined joinedRuns
}

// New returns an engine, which starts no browser until a list needs one. The caller must close it.
func New(ctx context.Context, db *sql.DB, options browser.Options) (*Engine, error) {
	q, err := queue.Open(ctx, db)
	if err != nil {
		return nil, err
	}
	return &Engine{db: db, queue: q, pacer: pace.New(db), chrome: &chrome.Pool{Options: options}, joined: joinedRuns{runs: map[runKey]*joinedRun{}}}, nil
}

// Queue returns the queue that holds the engine's runs.
func (e *Engine) Queue() *queue.Queue { return e.queue }

// PaceWith keeps the pace of requests in another database than the engine's own, to share it with that one's users.
func (e *Engine) PaceWith(db *sql.DB) { e.pacer = pace.New(db) }

// LimitBrowsers sets how many sites may use Chrome at once. Call it before any run.
func (e *Engine) LimitBrowsers(sites int) { e.chrome.Seats = semaphore.NewWeighted(int64(sites)) }

// Browsers is how many Chromes are running.
func (e *Engine) Browsers() int { return e.chrome.Running() }

// AwaitingBrowser is how many runs wait for their turn at Chrome.
func (e *Engine) AwaitingBrowser() int { return e.chrome.Waiting() }

// StopBrowser ends the browser now, and not after it has been idle for a while. No run may be under way.
func (e *Engine) StopBrowser() { e.chrome.Close() }

// Close ends the browser.
func (e *Engine) Close() {
	e.CloseIdleRuns(0)
	e.chrome.Close()
}
