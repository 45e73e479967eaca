package web

import (
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

const listsShown = 50

type runView struct {
	shownRun
	HiddenLists   int      // how many lists are not shown
	RejectReasons []string // the most frequent first
	Files         []string
}

func (s *server) runPage(w http.ResponseWriter, r *http.Request) error {
	id, err := runID(r)
	if err != nil {
		return err
	}
	var view runView
	if view.Status, err = s.daemon.Run(r.Context(), id); err != nil {
		return err
	}
	evidence, err := s.daemon.Evidence(r.Context(), id)
	if err != nil {
		return err
	}
	view.Files = slices.Sorted(maps.Keys(evidence))
	view.RejectReasons = report.CommonestFirst(view.Reasons)
	report.SortWorstFirst(view.Lists)
	if len(view.Lists) > listsShown {
		view.Lists, view.HiddenLists = view.Lists[:listsShown], len(view.Lists)-listsShown
	}
	return s.render(w, r, http.StatusOK, "run", view)
}

func (s *server) submitCancel(w http.ResponseWriter, r *http.Request) error {
	// A run that has ended meanwhile, or at the first of two presses, is no mistake: its page tells how it ended.
	if err := s.cancel(r); err != nil && !errors.Is(err, daemon.ErrConflict) {
		return err
	}
	id, _ := runID(r)
	return seeOther(w, r, runPath(id))
}
