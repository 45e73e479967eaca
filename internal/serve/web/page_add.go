package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// lookPoll is how long an answer waits for a look to end, before it tells how far the look has come.
const lookPoll = 700 * time.Millisecond

type addView struct {
	Address   string
	Heading   string // of the failure
	Failure   *failure
	PictureOf string // the id of a failed look that has a picture
	MayResume bool   // the browser may hold a form that was filled in for the look that is gone
}

func (s *server) addPage(w http.ResponseWriter, r *http.Request) error {
	view := addView{Address: r.URL.Query().Get("address")}
	if err := s.daemon.SaveRefusal(); err != nil {
		view.Heading, view.Failure = "A site cannot be saved", failureOf(err)
	}
	return s.render(w, r, http.StatusOK, "add", view)
}

func (s *server) submitAddress(w http.ResponseWriter, r *http.Request) error {
	address := strings.TrimSpace(r.PostFormValue("address"))
	id, err := s.daemon.StartLook(daemon.LookRequest{Address: address})
	switch {
	case errors.Is(err, daemon.ErrBadAddress):
		return s.render(w, r, http.StatusBadRequest, "add", addView{Address: address, Heading: "That is not a page's address", Failure: failureOf(err)})
	case errors.Is(err, daemon.ErrTooManyLooks):
		return s.render(w, r, http.StatusTooManyRequests, "add", addView{Address: address, Heading: "pagedrain is busy", Failure: failureOf(err)})
	case err != nil:
		return err
	}
	return seeOther(w, r, "/looks/"+id+addressQuery(address))
}

// addressQuery keeps the address in the browser's hands, so that it need not be pasted again once its look is gone.
func addressQuery(address string) string { return "?address=" + url.QueryEscape(address) }

func (s *server) awaitLook(ctx context.Context, id string) (daemon.LookStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, lookPoll)
	defer cancel()
	return s.daemon.AwaitLook(ctx, id)
}

func (s *server) lookingPage(w http.ResponseWriter, r *http.Request) error {
	id := r.PathValue("look")
	status, err := s.daemon.Look(id)
	if err != nil || status.Done { // the next page explains a look that is gone
		return seeOther(w, r, "/add/"+url.PathEscape(id)+addressQuery(r.URL.Query().Get("address")))
	}
	return s.render(w, r, http.StatusOK, "looking", status)
}

func (s *server) submitCancelLook(w http.ResponseWriter, r *http.Request) error {
	s.daemon.CancelLook(r.PathValue("look"))
	return seeOther(w, r, "/add"+addressQuery(r.PostFormValue("address")))
}

func (s *server) sendLookPicture(w http.ResponseWriter, r *http.Request) error {
	status, err := s.daemon.Look(r.PathValue("look"))
	if err != nil {
		return err
	}
	if status.Look == nil || status.Look.Picture == nil {
		return problem{http.StatusNotFound, "there is no picture of this page"}
	}
	w.Header().Set("Content-Type", status.Look.Picture.MediaType)
	_, _ = w.Write(status.Look.Picture.Image) // the client may be gone
	return nil
}

// newSitePage shows the form for what a look has found, or why it has found nothing.
func (s *server) newSitePage(w http.ResponseWriter, r *http.Request) error {
	address := r.URL.Query().Get("address")
	status, err := s.daemon.Look(r.PathValue("look"))
	switch {
	case err != nil || status.Site != "":
		gone := &failure{"It keeps what it has seen for half an hour, and not past a restart.", "Look at the page again."}
		return s.render(w, r, http.StatusNotFound, "add", addView{Address: address, Heading: "pagedrain no longer has this page", Failure: gone, MayResume: true})
	case !status.Done:
		return seeOther(w, r, "/looks/"+status.ID+addressQuery(address))
	case status.Err != nil:
		view := addView{Address: status.Address, Heading: "No list could be read there", Failure: addressFailureOf(status.Err)}
		if status.Look != nil && status.Look.Picture != nil {
			view.PictureOf = status.ID
		}
		return s.render(w, r, http.StatusOK, "add", view)
	}
	form := siteForm{server: s, Address: status.Address, Name: s.proposeName(r.Context(), status.Address), LookID: status.ID}
	if err := form.takeList(status); err != nil {
		return err
	}
	form.Schedule.Repeat = proposedRepeat
	return form.answer(w, r, action{})
}
