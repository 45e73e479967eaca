package source

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// ErrGuest is wrapped by the error for a page that lacks what the profile's logged_in names, or a session that has lapsed.
var ErrGuest = errors.New("the session has expired, or there is no login")

func (v *Visit) guest(address string) error {
	return hint.Wrap(cause.Auth.Errorf("%w: %s does not show %s", ErrGuest, message.Public(address), v.LoggedIn),
		"log in again with pagedrain auth URL FILE; if you are logged in, give logged_in an element that is not hidden")
}

// showsMember reports whether a page shows what only a member sees. Many hold it hidden for a guest too.
func (v *Visit) showsMember(markup, address string) bool {
	page, err := dom.Parse(markup, address)
	return err == nil && slices.ContainsFunc(page.Find(v.LoggedIn).Nodes, func(n *html.Node) bool { return !dom.Hidden(n) })
}

// lostMember returns the error for a served page that lacks the sign of a login, if an earlier one has had it.
func (v *Visit) lostMember(response message.Response) error {
	if v.LoggedIn == "" || response.Err() != nil || !bytes.Contains(response.Body, []byte("<body")) {
		return nil
	}
	if v.showsMember(response.Text(), response.URL) {
		v.wasMember.Store(true)
	} else if v.wasMember.Load() {
		return v.guest(response.URL)
	}
	return nil
}

// CheckLogin opens the list's page, and returns an error unless it shows what the profile's logged_in names.
// It uses Chrome, if it may, where a script or a step could bring that.
func (v *Visit) CheckLogin(ctx context.Context, mayBrowse bool) error {
	response, err := v.Send(ctx, message.Request{URL: v.Address})
	if err != nil {
		return err
	}
	switch kind := cause.Of(response.Err()); {
	case kind == "" && v.showsMember(response.Text(), response.URL):
		return nil
	case kind != "" && kind != cause.Auth && (kind != cause.Challenge || !mayBrowse):
		return response.Err()
	case !mayBrowse || len(v.Steps) == 0 && len(v.Login.Origins) == 0 && !strings.Contains(response.Text(), "<script"):
		return v.guest(v.Address)
	}
	screen, err := v.load(ctx, v.Address)
	if err != nil {
		return err
	}
	defer screen.Close()
	if err = screen.awaitMember(ctx); err != nil {
		screen.Remember(ctx)
	}
	return err
}

func (s *Screen) awaitMember(ctx context.Context) error {
	v := s.visit
	member := func(frames []browser.Page) bool {
		return slices.ContainsFunc(frames, func(frame browser.Page) bool { return v.showsMember(frame.HTML, frame.URL) })
	}
	_, err := s.await(ctx, member)
	if errors.Is(err, browser.ErrNeverShown) && len(v.Steps) > 0 { // they may be the ones that log in
		if err = s.takeSteps(ctx); err == nil {
			_, err = s.await(ctx, member)
		} else if cause.Of(err) == cause.Step && !login.IsEmpty(v.Login) {
			return v.guest(v.Address) // a guest's page lacks the form, too
		}
	}
	if errors.Is(err, browser.ErrNeverShown) {
		return v.guest(v.Address)
	}
	return err
}

// Attend opens the page for a person to log in on, and returns what the site has left in the browser by the time
// that done is closed or the window is. Nothing is asked of robots.txt: it is the person who browses.
func (v *Visit) Attend(ctx context.Context, done <-chan struct{}) (storage browser.Storage, _ error) {
	proxy, err := v.proxy(ctx)
	if err != nil {
		return storage, err
	}
	screen := &Screen{visit: v}
	screen.tab, screen.release, err = v.Chrome.open(ctx, v.Address, browser.TabOptions{Proxy: proxy, Media: true, Storage: v.Login}, func() error { return nil })
	if err != nil {
		return storage, screen.explain(err)
	}
	defer screen.Close()
	// A window that has been closed cannot be asked, and nor can a page that has been left.
	look := time.NewTicker(200 * time.Millisecond)
	defer look.Stop()
	for last := false; !last; screen.tab.Calls() {
		select {
		case <-ctx.Done():
			return storage, ctx.Err()
		case <-look.C:
		case <-done:
			last = true
			_, _ = screen.tab.Perform(ctx, nil, nil) // a login that is under way gets to its end; if it fails, so does the next line
		}
		now, err := screen.tab.Storage(ctx)
		screen.lost = errors.Is(err, browser.ErrLost)
		if screen.lost {
			break
		} else if err != nil {
			return storage, err
		}
		storage = now
	}
	return storage, nil
}
