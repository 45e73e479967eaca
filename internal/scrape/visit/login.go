package visit

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// ErrGuest is wrapped by the error for a page that lacks what the profile's logged_in names, or for a session that has lapsed.
var ErrGuest = errors.New("the session has expired, or there is no login")

func (v *Visit) guestError(address string) error {
	return hint.Wrap(cause.Auth.Errorf("%w: %s does not show %s", ErrGuest, message.Public(address), v.LoggedIn),
		hint.LogInAgain+"; if you are logged in, give logged_in an element that is not hidden")
}

// showsMember reports whether a page shows the profile's logged_in. Many pages hold that element for a guest too, but hidden.
func (v *Visit) showsMember(markup, address string) bool {
	page, err := dom.Parse(markup, address)
	return err == nil && slices.ContainsFunc(page.Find(v.LoggedIn).Nodes, func(n *html.Node) bool { return !dom.Hidden(n) })
}

// CheckStillMember returns an error if a served page lacks the profile's logged_in although an earlier one showed it.
func (v *Visit) CheckStillMember(response message.Response) error {
	if v.LoggedIn == "" || response.Err() != nil || !bytes.Contains(response.Body, []byte("<body")) {
		return nil
	}
	if v.showsMember(response.Text(), response.URL) {
		v.sawMember.Store(true)
	} else if v.sawMember.Load() {
		return v.guestError(response.URL)
	}
	return nil
}

// CheckLogin opens the list's page, and returns an error unless that shows the profile's logged_in.
// With mayBrowse it also looks in Chrome, where a script or a step could bring the element.
func (v *Visit) CheckLogin(ctx context.Context, mayBrowse bool) error {
	session := v.NewSession()
	response, err := session.Send(ctx, message.Request{URL: v.Address})
	if err != nil {
		return err
	}
	kind := cause.Of(response.Err())
	saysNothingOfLogin := kind != "" && kind != cause.Auth && (kind != cause.Challenge || !mayBrowse)
	chromeMayShowMore := len(v.Steps) > 0 || len(v.Login.Origins) > 0 || strings.Contains(response.Text(), "<script")
	switch {
	case kind == "" && v.showsMember(response.Text(), response.URL):
		return nil
	case saysNothingOfLogin:
		return response.Err()
	case !mayBrowse || !chromeMayShowMore:
		return v.guestError(v.Address)
	}
	tab, err := session.Open(ctx, v.Address, SkipImages)
	if err != nil {
		return err
	}
	defer tab.Close()
	if err = tab.awaitMember(ctx); err != nil {
		tab.KeepEvidence(ctx)
	}
	return err
}

func (t *Tab) awaitMember(ctx context.Context) error {
	v := t.visit
	isMember := func(frames []browser.Page) bool {
		return slices.ContainsFunc(frames, func(frame browser.Page) bool { return v.showsMember(frame.HTML, frame.URL) })
	}
	_, err := t.Await(ctx, isMember)
	if errors.Is(err, browser.ErrNeverShown) && len(v.Steps) > 0 { // the steps may be what logs in
		if err = t.TakeSteps(ctx); err == nil {
			_, err = t.Await(ctx, isMember)
		} else if cause.Of(err) == cause.Step && !login.IsEmpty(v.Login) {
			return v.guestError(v.Address) // the step's element is missing because this is a guest's page
		}
	}
	if errors.Is(err, browser.ErrNeverShown) {
		return v.guestError(v.Address)
	}
	return err
}
