package source

import (
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Access is what it takes to get to a site's list. All of it is optional.
type Access struct {
	Login    browser.Storage
	LoggedIn string // a selector for what only a member sees
	Headers  map[string]string
	Steps    []browser.Step
}

// HasLogin reports whether the visitor may be more than a guest.
func (a Access) HasLogin() bool {
	return a.LoggedIn != "" || !login.IsEmpty(a.Login)
}

// takeSteps takes the profile's steps on a page that has just been opened.
func (s *Screen) takeSteps(ctx context.Context) (err error) {
	v := s.visit
	if len(v.Steps) == 0 {
		return nil
	}
	s.early, err = s.tab.Perform(ctx, v.Steps, func(ctx context.Context) error { return v.Client.Wait(ctx, v.Address) })
	if _, failed := errors.AsType[*browser.StepError](err); !failed {
		return s.explain(err)
	}
	if err := v.witness(ctx, s.early); err != nil {
		return err
	}
	if at := slices.IndexFunc(s.early, func(call netcapture.Call) bool { return call.Kind == netcapture.Document && call.Status/100 != 3 }); at >= 0 && s.early[at].Status >= 400 {
		return infer.Response(s.early[at]).Err()
	}
	return hint.Wrap(cause.Step.Errorf("%w", err), "try it with --headed to watch the steps")
}

// Arrive takes the profile's steps, and keeps what they leave in the browser as the visit's login. It is for a
// visit to other pages than the list's, on which the steps cannot be taken.
func (v *Visit) Arrive(ctx context.Context) error {
	if len(v.Steps) == 0 {
		return nil
	}
	screen, err := v.load(ctx, v.Address)
	if err != nil {
		return err
	}
	defer screen.Close()
	if err := screen.takeSteps(ctx); err != nil {
		return err
	}
	if v.Login, err = screen.tab.Storage(ctx); err == nil {
		v.Client = v.Client.WithLogin(login.Cookies(v.Login))
	}
	return screen.explain(err)
}
