package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

const (
	changesShown      = 50
	fieldsInAChange   = 6   // a record's own page has the rest
	runsToChooseAmong = 200 // a run's own page leads to the changes of an older one
)

type changesView struct {
	Site    string
	Run     int64          // 0 for all runs
	Only    dataset.Change // "" for every kind
	Runs    []dataset.RunChanges
	Kinds   []changeKind
	Entries []changeEntry
	Pager   pager
}

type changeKind struct {
	choice
	Count int
}

// A changeEntry is what one run has found of one record.
type changeEntry struct {
	event
	Changed       []event // one for each field
	HasMoreFields bool
}

func (s *server) changesPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	run, runErr := positiveParam(r, "run", 0, maxRunID)
	page, pageErr := pageParam(r)
	only, onlyErr := oneChangeParam(r)
	cells, err := s.cellMakerFor(ctx, r.PathValue("site"), 0)
	if err = cmp.Or(err, runErr, pageErr, onlyErr); err != nil {
		return err
	}
	view := changesView{Site: cells.site, Run: run, Only: only}
	runs, err := s.daemon.ChangesByRun(ctx, view.Site)
	if err != nil {
		return err
	}
	view.Runs = slices.Clone(runs[:min(len(runs), runsToChooseAmong)])
	if run != 0 {
		chosen, err := s.changesOfRun(ctx, view.Site, run, runs)
		if err != nil {
			return err
		}
		if runs = []dataset.RunChanges{chosen}; !slices.Contains(view.Runs, chosen) {
			view.Runs = slices.Insert(view.Runs, 0, chosen)
		}
	}
	view.Kinds = view.kindsIn(runs)
	found := countChanges(runs, only)
	page = min(page, lastPage(found, changesShown))
	view.Pager = newPager(view.address(), page, changesShown, found)
	wanted := dataset.ChangelogPage{Runs: runs, Only: only, Offset: (page - 1) * changesShown, Limit: changesShown}
	if view.Entries, err = s.changeEntries(ctx, cells, wanted); err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "changes", view)
}

func oneChangeParam(r *http.Request) (dataset.Change, error) {
	query, err := changeQuery(r)
	switch {
	case err != nil || len(query.Only) == 0:
		return "", err
	case len(query.Only) > 1:
		return "", badParameter("only", errors.New("this page shows one kind of change, or all"))
	}
	return query.Only[0], nil
}

// changesOfRun returns the counts of one of a site's runs, which are zero if it is not among the runs with changes.
func (s *server) changesOfRun(ctx context.Context, site string, run int64, runs []dataset.RunChanges) (dataset.RunChanges, error) {
	if at := slices.IndexFunc(runs, func(c dataset.RunChanges) bool { return c.Run == run }); at >= 0 {
		return runs[at], nil
	}
	status, err := s.daemon.Run(ctx, run)
	if err == nil && status.Site != site {
		err = fmt.Errorf("%w run %d of %s", daemon.ErrNotFound, run, site)
	}
	return dataset.RunChanges{Run: run}, err
}

func countChanges(runs []dataset.RunChanges, only dataset.Change) (count int) {
	for _, run := range runs {
		count += run.Count(only)
	}
	return count
}

func (s *server) changeEntries(ctx context.Context, cells cellMaker, page dataset.ChangelogPage) ([]changeEntry, error) {
	stored, err := s.daemon.Changelog(ctx, cells.site, page)
	if err != nil {
		return nil, err
	}
	entries := make([]changeEntry, len(stored))
	for i, e := range stored {
		entries[i].Event = e
		// One more event than is shown tells that there are more, and another may be that the record is back.
		events, err := s.events(ctx, cells, dataset.EventFilter{Run: e.Run, Key: e.Key, Limit: fieldsInAChange + 2})
		if err != nil {
			return nil, err
		}
		events = slices.DeleteFunc(events, func(e event) bool { return e.Change != dataset.Changed })
		entries[i].Changed, entries[i].HasMoreFields = events[:min(len(events), fieldsInAChange)], len(events) > fieldsInAChange
	}
	return entries, nil
}

func (v changesView) address() address {
	at := address{path: sitePath(v.Site) + "/changes"}.with("only", string(v.Only))
	if v.Run != 0 {
		return at.with("run", strconv.FormatInt(v.Run, 10))
	}
	return at
}

func (v changesView) kindsIn(runs []dataset.RunChanges) (kinds []changeKind) {
	labels := map[dataset.Change]string{"": "All", dataset.New: "New", dataset.Changed: "Changed", dataset.Gone: "Gone"}
	for _, kind := range slices.Concat([]dataset.Change{""}, dataset.Changes) {
		link := choice{labels[kind], v.address().with("only", string(kind)).String(), kind == v.Only}
		kinds = append(kinds, changeKind{link, countChanges(runs, kind)})
	}
	return kinds
}

// Downloads returns a link for each format, to the history of the chosen run and kind.
func (v changesView) Downloads() []choice {
	return downloadsOf(v.Site, v.address().with("view", "history"))
}
