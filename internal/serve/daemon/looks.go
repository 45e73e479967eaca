package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
)

// LookRequest says what to look at: an address as a person has typed it, or the profile of a site.
type LookRequest struct {
	Address, Site string
	List          int // which of an address's lists to take, from 1; 0 for the likeliest
}

// LookStatus is how far a look has come.
type LookStatus struct {
	ID string
	LookRequest
	Notes []string // what has been done, and last what is happening now
	Done  bool
	Err   error
	Look  *preview.Look // nil until Done. Beside an error, it has only the picture of a page with no list.
	// Text is the profile to start from: a draft for an address, and for a site its file, which is given fields if it
	// has none. Version is that of the site's file.
	Text, Version string
}

var (
	// ErrBadAddress is wrapped by the error for an address that cannot be looked at.
	ErrBadAddress = errors.New("that is not the address of a web page")
	// ErrTooManyLooks is returned while the daemon is looking at as many pages as it will at once.
	ErrTooManyLooks = hint.Wrap(errors.New("too many pages are being looked at"), "try again in a minute")
	// ErrLookTimeout is wrapped by the error of a look that has met its deadline.
	ErrLookTimeout = errors.New("the look at the page was given up")
)

// LookTimeout bounds a look, and then again the reading of the records' own pages. The usual look takes seconds, but
// one may have to wait for Chrome, and a site may ask for ten seconds between two requests.
const LookTimeout = 3 * time.Minute

// StartLook begins a look in the background, and returns its id.
func (d *Daemon) StartLook(request LookRequest) (id string, _ error) {
	job, file, err := d.lookJob(request)
	if err != nil {
		return "", err
	}
	if request.Site == "" {
		request.Address = job.Site.URL[0]
	} else {
		request.Address = job.Site.Scrubber().Scrub(job.Site.StoredLists()[0])
	}
	return d.startLook(newLook(request, job, file), nil)
}

// startLook takes a look, unless one is given that needed no request, and then reads the records' own pages.
func (d *Daemon) startLook(l *look, taken *preview.Look) (id string, _ error) {
	if taken != nil {
		l.finish(taken, nil)
	}
	return d.looks.start(l, &d.tasks, func(ctx context.Context, t *task) {
		if taken == nil {
			var err error
			taken, err = d.takeLook(ctx, l.job, t)
			if l.finish(taken, err); err != nil {
				return
			}
		}
		ctx, cancel := context.WithTimeout(ctx, LookTimeout)
		defer cancel()
		taken.ReadOwnPages(ctx, d.Engine)
	})
}

func (d *Daemon) takeLook(ctx context.Context, job engine.Job, t *task) (*preview.Look, error) {
	ctx, cancel := context.WithTimeout(ctx, LookTimeout)
	defer cancel()
	taken, err := preview.Take(ctx, d.Engine, job, func(progress preview.Progress) {
		if progress.Passing {
			t.noteWait(progress.Text)
		} else {
			t.noteStep(progress.Text)
		}
	})
	t.noteWait("")
	if ctx.Err() != nil {
		return nil, endOfLook(ctx)
	}
	return taken, err
}

// endOfLook explains a look whose context has ended.
func endOfLook(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return hint.Wrap(fmt.Errorf("%w after %.0f minutes", ErrLookTimeout, LookTimeout.Minutes()),
			"check that the address opens in a browser; if other sites are being run, try again when they are done")
	}
	return cause.Cancelled.Errorf("the look at the page was cancelled")
}

// lookJob returns the job for a look, and for a site also the file that the job is made of.
func (d *Daemon) lookJob(request LookRequest) (job engine.Job, file ProfileFile, err error) {
	var site profile.Profile
	if request.Site == "" {
		site, err = profileFor(request.Address)
	} else if file, err = d.ProfileFile(request.Site); err == nil {
		request.List = 0 // a site keeps its list
		site, err = d.CheckProfile(request.Site, file.Text)
	}
	if err != nil {
		return job, file, err
	}
	job, err = d.Job(site)
	job.List, job.PaceRobots = request.List, true
	if request.Site == "" {
		job.Site.Auth = ""    // whoever types an address is not to see it with the daemon's login
		job.Rediscover = true // the name that is made of the address may be that of another site
	}
	return job, file, err
}

// profileFor returns the profile of an address that was typed in.
func profileFor(address string) (profile.Profile, error) {
	site, err := profile.LoadAddress(address)
	if err == nil && strings.Contains(site.Given, "${") {
		err = errors.New("an address that is typed in cannot name a variable")
	}
	if err != nil {
		return site, hint.Wrap(fmt.Errorf("%w: %w", ErrBadAddress, err), "copy it from the browser's address bar; it starts with https:// or http://")
	}
	return site, nil
}

// Look returns how far a look has come. A look is forgotten some time after it was last asked for.
func (d *Daemon) Look(id string) (LookStatus, error) {
	l, err := d.looks.find(id)
	if err != nil {
		return LookStatus{}, err
	}
	return l.current(), nil
}

// AwaitLook is [Daemon.Look], once the look is done or ctx has ended.
func (d *Daemon) AwaitLook(ctx context.Context, id string) (LookStatus, error) {
	l, err := d.looks.find(id)
	if err != nil {
		return LookStatus{}, err
	}
	select {
	case <-l.done:
	case <-ctx.Done():
	}
	return l.current(), nil
}

// SwitchList returns the id of a look at another list of the same page. That look is done at once, unless the page
// must be looked at again.
func (d *Daemon) SwitchList(id string, number int) (otherID string, _ error) {
	l, err := d.looks.find(id)
	if err != nil {
		return "", err
	}
	status := l.current()
	if status.Look == nil || !slices.ContainsFunc(status.Look.Lists, func(list preview.List) bool { return list.Number == number }) {
		return "", fmt.Errorf("%w list number %d on the page", ErrNotFound, number)
	}
	if status.Look.Lists[number-1].Taken {
		return id, nil
	}
	if status.Site != "" {
		return "", fmt.Errorf("%w: a site keeps its list; add the other list as a site of its own", ErrConflict)
	}
	if earlier, found := d.looks.sibling(l, number); found {
		return earlier, nil
	}
	other := newLook(status.LookRequest, l.job, l.file)
	other.request.List, other.job.List, other.family = number, number, l.family
	return d.startLook(other, status.Look.Switch(number))
}

// CancelLook stops a look and forgets it.
func (d *Daemon) CancelLook(id string) { d.looks.forget(id) }
