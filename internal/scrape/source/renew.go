package source

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A virtual list may be scrolled a long way before it calls for its next batch.
const maxMovesToCall = 100

// ensureSession fetches the tokens that the recipe needs, unless the session has them.
func (r *Replay) ensureSession(ctx context.Context) error {
	switch {
	case len(r.recipe.Session) == 0 || r.session.Tokens != nil:
		return nil
	case slices.ContainsFunc(r.recipe.Session, needsScript) || len(r.session.Visit.Steps) > 0:
		_, err := r.Renew(ctx)
		return err
	}
	response, err := r.session.Send(ctx, message.Request{URL: r.session.Visit.Address})
	if err != nil {
		return err
	}
	if tokens, isWhole := r.recipe.SessionIn(response); isWhole {
		r.session.Tokens = tokens
		return nil
	}
	_, err = r.Renew(ctx)
	return err
}

// needsScript reports whether a session leaf may take more than the served page, which has its cookies and its view state.
func needsScript(address string) bool {
	return address != "header.Cookie" && !secret.IsViewState(address)
}

// Renew takes a fresh session from the page in Chrome. It reports whether the recipe has a session at all.
func (r *Replay) Renew(ctx context.Context) (bool, error) {
	if len(r.recipe.Session) == 0 {
		return false, nil
	}
	r.ahead.stop()
	screen, err := Open(ctx, r.session, r.settings, r.plan, Feed{})
	if err != nil {
		return true, err
	}
	defer screen.Close()
	var newest *netcapture.Call
	for moves := 0; newest == nil && err == nil && moves < maxMovesToCall; moves++ {
		err = screen.Next(ctx, func(sight Sight) bool {
			for _, call := range sight.Calls {
				if call.Status/100 == 2 && r.recipe.Resembles(infer.Request(call)) {
					newest = &call
				}
			}
			return newest != nil
		})
	}
	if newest == nil && (err == nil || errors.Is(err, io.EOF)) {
		err = cause.Shape.Errorf("the page no longer calls %s", message.Public(r.recipe.URL))
	}
	if newest == nil {
		return true, err
	}
	request, err := screen.Tab.WithCookies(ctx, infer.Request(*newest))
	if err != nil {
		return true, err
	}
	r.session.Restart(r.recipe.SessionOf(request))
	r.recipe.Refresh(r.session.Tokens, infer.Response(*newest))
	return true, nil
}
