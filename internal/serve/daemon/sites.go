package daemon

import (
	"context"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/queue"
)

// Site is a site's current state, without its profile's secrets. Its JSON form is part of the public API.
type Site struct {
	Name        string    `json:"site"`
	File        string    `json:"file"`
	Problem     string    `json:"problem,omitempty"` // the profile's mistakes
	Runnable    bool      `json:"runnable"`          // some version of the profile has been valid
	URLs        []string  `json:"urls"`
	Schedule    string    `json:"schedule,omitempty"`
	Timezone    string    `json:"timezone,omitempty"`
	Paused      bool      `json:"paused"` // its schedule is skipped
	NextRun     time.Time `json:"next_run,omitzero"`
	Records     int       `json:"records"`
	Verdict     string    `json:"verdict,omitempty"` // of the latest finished run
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
	Key          []string         `json:"-"`
}

// Sites returns all sites, sorted by name, each with the results of its latest runs.
func (d *Daemon) Sites(ctx context.Context, maxResults int) ([]Site, error) {
	return d.describe(ctx, maxResults, d.folder.sites()...)
}

// Site returns one site, with the results of its latest runs.
func (d *Daemon) Site(ctx context.Context, name string, maxResults int) (Site, error) {
	site, err := d.folder.site(name)
	if err != nil {
		return Site{}, err
	}
	described, err := d.describe(ctx, maxResults, site)
	if err != nil {
		return Site{}, err
	}
	return described[0], nil
}

func (d *Daemon) describe(ctx context.Context, maxResults int, sites ...site) ([]Site, error) {
	due, err := loadSlots(ctx, d.Reader)
	if err != nil {
		return nil, err
	}
	unended, err := d.readOnlyQueue.Unended(ctx)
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
			Schedule: site.Schedule, Timezone: site.Timezone, Paused: site.Paused, Locale: site.Locale, Track: site.Track, Key: site.Key,
			OpenRun: open[site.Name].ID, OpenState: phaseOf(open[site.Name])}
		for _, address := range site.URL {
			s.URLs = append(s.URLs, site.scrubber.Scrub(address))
		}
		if slot := due[site.Name]; site.IsScheduled() && slot.schedule == scheduleKey(site.Profile) {
			s.NextRun = time.UnixMilli(slot.dueAt).In(site.Zone())
		} else if site.IsScheduled() {
			s.NextRun = site.Times().Next(time.Now()).In(site.Zone())
		}
		if err := s.loadResults(ctx, d.Reader, maxResults); err != nil {
			return nil, err
		}
		if site.Output == "" { // a stored error is about an output that the profile no longer has
			s.OutputError = ""
		}
		described[i] = s
	}
	return described, nil
}

// loadResults fills in what the database knows of the site's records and runs.
func (s *Site) loadResults(ctx context.Context, db dataset.Reader, maxResults int) error {
	state, err := dataset.LoadSite(ctx, db, s.Name)
	if err != nil {
		return err
	}
	s.Records, s.Columns, s.PublishedRun, s.OutputError = state.Stored, state.Columns, state.PublishedRun, state.OutputError
	if s.Results, err = dataset.Results(ctx, db, s.Name, maxResults); err != nil || len(s.Results) == 0 {
		return err
	}
	s.LastRun, s.Verdict = s.Results[0].Run, s.Results[0].Verdict
	success, err := dataset.LastSuccess(ctx, db, s.Name)
	s.LastSuccess = success.UTC()
	return err
}

// Table returns a site's rows. If run is not 0, the query is about that run instead of the latest.
func (d *Daemon) Table(ctx context.Context, name string, run int64, query dataset.Query) (export.Table, error) {
	if _, err := d.folder.site(name); err != nil {
		return export.Table{}, err
	}
	if run != 0 { // check the run, because another site's run would give an empty table and no error
		if _, owner, err := d.findRun(ctx, run); err != nil {
			return export.Table{}, err
		} else if owner.Name != name {
			return export.Table{}, fmt.Errorf("%w run %d of %s", ErrNotFound, run, name)
		}
	}
	query.Public = true
	return dataset.Table(ctx, d.Reader, query, dataset.Part{Site: name, Run: run})
}

// SelectColumns returns a table of [Daemon.Table] with only the named columns; see [publish.SelectColumns].
func (d *Daemon) SelectColumns(ctx context.Context, table export.Table, names []string) (export.Table, error) {
	return publish.SelectColumns(ctx, d.Reader, d.Queue, table, names)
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
