package source

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A virtual list may be scrolled a long way before it calls for its next batch.
const maxMovesToCall = 100

// ensureSession fetches the tokens and the page that the recipe needs, unless the session has them.
func (r *Replay) ensureSession(ctx context.Context) error {
	switch {
	case r.plan.InPage != nil && !r.session.HasPage():
		_, err := r.Renew(ctx)
		return err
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
	if len(r.recipe.Session) == 0 && r.plan.InPage == nil {
		return false, nil
	}
	r.ahead.stop()
	return true, RenewSession(ctx, r.session, r.settings, r.plan)
}

// RenewSession opens the list's page, and gives the session the tokens of a call that is like the plan's recipe.
// If the recipe is sent from inside the page, the page stays open. That call also shows that its wrapper is in place.
func RenewSession(ctx context.Context, session *visit.Session, settings Settings, plan Plan) error {
	screen, err := Open(ctx, session, settings, plan, Feed{})
	if err != nil {
		return err
	}
	err = takeTokens(ctx, session, screen, *plan.Recipe)
	if err == nil && plan.InPage != nil {
		if err = session.SendFrom(ctx, screen.Tab, *plan.InPage, plan.Recipe.URL); err == nil {
			return nil
		}
	}
	screen.Close()
	return err
}

// takeTokens moves the list on until the page makes the recipe's call, and restarts the session with that call's tokens.
func takeTokens(ctx context.Context, session *visit.Session, screen *Screen, r recipe.Recipe) (err error) {
	var newest *netcapture.Call
	for moves := 0; newest == nil && err == nil && moves < maxMovesToCall; moves++ {
		err = screen.Next(ctx, func(sight Sight) bool {
			for _, call := range sight.Calls {
				if call.Status/100 == 2 && r.Resembles(infer.Request(call)) {
					newest = &call
				}
			}
			return newest != nil
		})
	}
	if newest == nil && (err == nil || errors.Is(err, io.EOF)) {
		err = cause.Shape.Errorf("the page no longer calls %s", message.Public(r.URL))
	}
	if newest == nil {
		return err
	}
	request, err := screen.Tab.WithCookies(ctx, infer.Request(*newest))
	if err != nil {
		return err
	}
	session.Restart(r.SessionOf(request))
	r.Refresh(session.Tokens, infer.Response(*newest))
	return nil
}
