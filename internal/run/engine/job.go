package engine

import (
	"cmp"
	"net/url"
	"time"

	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/signature"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// Job is a site, and how to read it this time.
type Job struct {
	Site        profile.Profile
	Run         int64 // the queued or interrupted run to make; 0 for whichever the site has, or a new one
	Mode        source.Mode
	List        int  // which of the page's lists to take, from 1; 0 for the likeliest
	Details     bool // the records' own pages were asked for, whatever the profile says
	Delay       time.Duration
	UserAgent   string
	Proxies     []*url.URL // one for each list, in turn
	Concurrency int
	PublicOnly  bool // open no private address, even if the list starts on one
	PaceRobots  bool // see [fetch.Options]

	MaxPages, MaxRecords int
	MaxTime              time.Duration

	Restart, Rediscover bool
	Force               bool // publish even if the gate refuses
	DryRun              bool // download no files, and mark the report; the caller has given the engine a database to throw away

	// Deliver has the kinds of changes that the caller will write to an output; see [dataset.MarkUndelivered].
	Deliver []dataset.Change

	// These may be nil. The first two are called by one goroutine at a time.
	OnProgress func(report.Progress)
	OnNote     func(address, note string)
	OnAnswer   func(status int) // see [fetch.Options]

	opened time.Time // when [Engine.Open] began the run; zero if [Engine.Run] makes it
}

// newSite readies the job's site for reading. The caller must close it.
func (job Job) newSite(pacer *pace.Pacer, pool *chrome.Pool) (*scrape.Site, error) {
	return scrape.NewSite(job.Site, scrape.Options{
		Options: visit.Options{
			Delay: job.Delay, UserAgent: job.UserAgent, Proxies: job.Proxies, PublicOnly: job.PublicOnly, PaceRobots: job.PaceRobots, OnAnswer: job.OnAnswer,
		},
		Mode: job.Mode, List: job.List, Rediscover: job.Rediscover, Today: cmp.Or(job.opened, time.Now()),
	}, pacer, pool)
}

// signatures returns the fingerprints of the job's settings, which decide what stored work is still good.
func (job Job) signatures(site *scrape.Site) signature.Set {
	access := site.Access()
	return signature.Of(signature.Settings{
		Site: job.Site, Mode: string(job.Mode), List: job.List, Range: site.Whole,
		Login: access.Login, HasLogin: access.HasLogin(), Headers: access.Headers,
	})
}

func (job Job) concurrency() int { return max(job.Concurrency, 1) }

func (job Job) hasLimit() bool { return job.MaxPages+job.MaxRecords > 0 || job.MaxTime > 0 }
