package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/queue"
)

// Site is how a site stands, without its profile's secrets. Its JSON form is promised to users.
type Site struct {
	Name        string    `json:"site"`
	File        string    `json:"file"`
	Problem     string    `json:"problem,omitempty"` // the profile's mistakes
	Runnable    bool      `json:"runnable"`          // if need be, by its last good version
	URLs        []string  `json:"urls"`
	Schedule    string    `json:"schedule,omitempty"`
	Timezone    string    `json:"timezone,omitempty"`
	NextRun     time.Time `json:"next_run,omitzero"`
	Records     int       `json:"records"`
	Verdict     string    `json:"verdict,omitempty"` // of the last run that has ended
	LastRun     int64     `json:"last_run,omitempty"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	OpenRun     int64     `json:"open_run,omitempty"`
	OutputError string    `json:"output_problem,omitempty"`

	OpenState    queue.Phase      `json:"-"`
	Results      []dataset.Result `json:"-"` // newest first
	Columns      []dataset.Column `json:"-"`
	PublishedRun int64            `json:"-"`
	Locale       string           `json:"-"`
	Track        []string         `json:"-"`
}

// Sites returns all sites by name, each with up to so many results.
func (d *Daemon) Sites(ctx context.Context, results int) ([]Site, error) {
	return d.describe(ctx, results, d.folder.sites()...)
}

// Site returns one site, with up to so many results.
func (d *Daemon) Site(ctx context.Context, name string, results int) (Site, error) {
	site, err := d.folder.site(name)
	if err != nil {
		return Site{}, err
	}
	described, err := d.describe(ctx, results, site)
	if err != nil {
		return Site{}, err
	}
	return described[0], nil
}

func (d *Daemon) describe(ctx context.Context, results int, sites ...site) ([]Site, error) {
	due, err := slots(ctx, d.Reader)
	if err != nil {
		return nil, err
	}
	unended, err := d.watched.Unended(ctx)
	if err != nil {
		return nil, err
	}
	open := map[string]queue.Summary{}
	for _, run := range unended {
		open[run.Site] = run
	}
	described := make([]Site, len(sites))
	for i, site := range sites {
		s := Site{Name: site.Name, File: site.file, Problem: site.problem, Runnable: site.loaded, URLs: []string{},
			Schedule: site.Schedule, Timezone: site.Timezone, Locale: site.Locale, Track: site.Track,
			OpenRun: open[site.Name].ID, OpenState: phaseOf(open[site.Name])}
		for _, address := range site.URL {
			s.URLs = append(s.URLs, site.scrubber.Scrub(address))
		}
		if slot := due[site.Name]; slot.schedule == scheduleOf(site.Profile) {
			s.NextRun = time.UnixMilli(slot.due).In(site.Zone())
		} else if site.Schedule != "" {
			s.NextRun = site.Times().Next(time.Now()).In(site.Zone())
		}
		if err := s.recall(ctx, d.Reader, results); err != nil {
			return nil, err
		}
		if site.Output == "" { // it may have had one
			s.OutputError = ""
		}
		described[i] = s
	}
	return described, nil
}

// recall fills in what has come of the site's runs.
func (s *Site) recall(ctx context.Context, db dataset.Reader, results int) error {
	state, err := dataset.LoadSite(ctx, db, s.Name)
	if err != nil {
		return err
	}
	s.Records, s.Columns, s.PublishedRun, s.OutputError = state.Stored, state.Columns, state.PublishedRun, state.OutputError
	if s.Results, err = dataset.Results(ctx, db, s.Name, results); err != nil || len(s.Results) == 0 {
		return err
	}
	s.LastRun, s.Verdict = s.Results[0].Run, s.Results[0].Verdict
	success, err := dataset.LastSuccess(ctx, db, s.Name)
	s.LastSuccess = success.UTC()
	return err
}

// phaseOf is a run's phase as the API has it: one that was interrupted only waits for its turn.
func phaseOf(run queue.Summary) queue.Phase {
	if run.State == queue.Interrupted {
		return queue.Queued
	}
	return run.State
}

// MaxPageBytes is the bytes at which a page of runs or records ends, however few it has.
const MaxPageBytes = 16 << 20

// Runs returns a page of up to limit of a site's runs, newest first: those before an id, or with 0 the newest.
// older is the id to give for the next page, or 0 if there is none.
func (d *Daemon) Runs(ctx context.Context, name string, before int64, limit int) (page []engine.Status, older int64, _ error) {
	site, err := d.folder.site(name)
	if err != nil {
		return nil, 0, err
	}
	page = []engine.Status{}
	for size := 0; ; {
		runs, err := d.watched.Runs(ctx, name, before, 1) // one by one, as a report has an entry for every list
		if err != nil || len(runs) == 0 {
			return page, 0, err
		} else if len(page) == limit || size >= MaxPageBytes {
			return page, before, nil
		}
		status, err := d.statusOf(ctx, site, runs[0])
		if err != nil {
			return nil, 0, err
		}
		page = append(page, status)
		size += len(runs[0].Report)
		before = status.ID
	}
}

// Run returns one run.
func (d *Daemon) Run(ctx context.Context, id int64) (engine.Status, error) {
	run, site, err := d.find(ctx, id)
	if err != nil {
		return engine.Status{}, err
	}
	return d.statusOf(ctx, site, run)
}

// find returns a run of one of the daemon's sites.
func (d *Daemon) find(ctx context.Context, id int64) (queue.Summary, site, error) {
	run, err := d.watched.Find(ctx, id)
	if err != nil && !errors.Is(err, queue.ErrNoRun) {
		return run, site{}, err
	}
	site, err := d.folder.site(run.Site)
	if err != nil {
		return run, site, fmt.Errorf("%w run %d", ErrNotFound, id)
	}
	return run, site, nil
}

func (d *Daemon) statusOf(ctx context.Context, site site, run queue.Summary) (engine.Status, error) {
	status, err := engine.StatusOf(ctx, d.watched, run, site.lists)
	status.State = phaseOf(run)
	// Whoever sees a run done may open its output.
	if run.State == queue.Ended && d.runner.CurrentRun(site.Name) == run.ID {
		status.State = queue.Running
	}
	if !site.loaded { // without the profile, nothing says what in it is secret
		status.Progress = nil
	}
	return status.Public(site.scrubber), err
}

// Table returns a site's rows. With a run, changes are those of that run and not of the latest.
func (d *Daemon) Table(ctx context.Context, name string, run int64, query dataset.Query) (export.Table, error) {
	if _, err := d.folder.site(name); err != nil {
		return export.Table{}, err
	}
	if run != 0 { // one that is not the site's would seem to have changed nothing
		if _, owner, err := d.find(ctx, run); err != nil {
			return export.Table{}, err
		} else if owner.Name != name {
			return export.Table{}, fmt.Errorf("%w run %d of %s", ErrNotFound, run, name)
		}
	}
	query.Public = true
	return dataset.Table(ctx, d.Reader, query, dataset.Part{Site: name, Run: run})
}

// Events returns what has happened to a site's records, newest first.
func (d *Daemon) Events(ctx context.Context, name string, filter dataset.EventFilter) (events []dataset.Event, _ error) {
	for event, err := range dataset.Events(ctx, d.Reader, name, filter) {
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}

// Evidence returns the files that were kept of a run, by name.
func (d *Daemon) Evidence(ctx context.Context, id int64) (map[string][]byte, error) {
	_, site, err := d.find(ctx, id)
	if err != nil {
		return nil, err
	}
	return dataset.Evidence(ctx, d.Reader, site.Name, id)
}
