package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/heal"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

type withheldView struct {
	daemon.Withheld
	ProfileChanged bool // it changed between the last look at this page and the press on Accept
	Healing        daemon.Healing
	cells          cellMaker
	MayBeHealed    bool
	Read, Kept     excerpt // the run's first rows, and the stored ones
}

// withheldBecause has plain words for each cause for which the gate withholds a run.
var withheldBecause = map[cause.Cause]string{
	cause.Rejects:   "Too many records lack a value that the profile requires, or have one that cannot be read.",
	cause.Drop:      "The list is far shorter than it was.",
	cause.Empty:     "No records were found. The list is empty, or the site has changed its layout.",
	cause.Emptied:   "A column that used to be filled is now mostly empty.",
	cause.OtherList: "The page seems to show another list than before, as a parked or closed site does.",
	cause.Key:       "The records cannot be matched with the stored ones.",
}

func (v withheldView) Why() string {
	return cmp.Or(withheldBecause[v.Run.Cause], "The result looks wrong.")
}

func (v withheldView) RejectExcerpt() excerpt { return v.cells.excerpt(v.Rejects, v.Rejects) }
func (v withheldView) NewExcerpt() excerpt    { return v.cells.excerpt(v.Trial.NewRows, v.Trial.NewRows) }
func (v withheldView) GoneExcerpt() excerpt {
	return v.cells.excerpt(v.Trial.GoneRows, v.Trial.GoneRows)
}

func (v withheldView) ChangedExcerpt() excerpt {
	return v.cells.excerpt(v.Trial.ChangedRows, v.Trial.ChangedRows)
}

// Rejected is how many records the run would leave out.
func (v withheldView) Rejected() int {
	if v.Trial != nil {
		return v.Trial.Rejected
	}
	return v.Run.Rejected
}

func (s *server) withheldPage(w http.ResponseWriter, r *http.Request) error {
	id, err := runID(r)
	if err != nil {
		return err
	}
	withheld, err := s.daemon.Withheld(r.Context(), id)
	if err != nil {
		return err
	} else if withheld.Run.Verdict != verdict.Withheld {
		return seeOther(w, r, runPath(id))
	}
	healing, err := s.daemon.Healing(r.Context(), withheld.Run.Site)
	if err != nil {
		return err
	}
	cells, err := s.cellMakerFor(r.Context(), withheld.Run.Site, 0) // a picture's address is that of a stored record
	if err != nil {
		return err
	}
	site, _ := s.daemon.Profile(withheld.Run.Site)
	both := slices.Concat(withheld.StoredRows, withheld.Rows) // the same columns on both sides, so that they can be compared
	return s.render(w, r, http.StatusOK, "withheld", withheldView{
		Withheld: withheld, Healing: healing, cells: cells, ProfileChanged: r.URL.Query().Has("changed"), MayBeHealed: heal.HasSelectors(site),
		Read: cells.excerpt(withheld.Rows, both), Kept: cells.excerpt(withheld.StoredRows, both),
	})
}

func (s *server) acceptRun(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.accept(w, r, ""); err != nil {
		return err
	}
	return s.getRun(w, r)
}

// submitAccept leads to the run. If that is refused, it leads back to the page that now says why.
func (s *server) submitAccept(w http.ResponseWriter, r *http.Request) error {
	switch id, err := s.accept(w, r, r.FormValue("profile")); {
	case errors.Is(err, daemon.ErrProfileChanged):
		return seeOther(w, r, runPath(id)+"/withheld?changed")
	case errors.Is(err, daemon.ErrConflict):
		return seeOther(w, r, runPath(id)+"/withheld")
	case err != nil:
		return err
	default:
		return seeOther(w, r, runPath(id))
	}
}

func (s *server) accept(w http.ResponseWriter, r *http.Request, profileStamp string) (id int64, err error) {
	if id, err = runToPublish(w, r); err != nil {
		return 0, err
	}
	return id, s.daemon.Accept(r.Context(), id, profileStamp)
}

func (s *server) submitConfirmEmptied(w http.ResponseWriter, r *http.Request) error {
	id, err := runToPublish(w, r)
	if err != nil {
		return err
	}
	if err := s.daemon.ConfirmEmptied(r.Context(), id); err != nil {
		return err
	}
	return seeOther(w, r, runPath(id))
}

// runToPublish returns the id of a request's run, and gives the answer the time that publishing may take.
func runToPublish(w http.ResponseWriter, r *http.Request) (int64, error) {
	id, err := runID(r)
	if err != nil {
		return 0, err
	}
	return id, http.NewResponseController(w).SetWriteDeadline(time.Now().Add(daemon.AcceptTimeout))
}
