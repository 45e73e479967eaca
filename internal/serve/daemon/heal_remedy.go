package daemon

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/run/heal"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// healTimeout leaves room for heal's 30 pages and 8 detail pages at a slow site's pace, after a wait for Chrome.
const healTimeout = 15 * time.Minute

// A Remedy is what heal has found for a site, without the profile's secrets.
type Remedy struct {
	ID string // for [Daemon.ApplyHealing]
	At time.Time
	heal.Result
	Diff          string // of the profile's file; empty if nothing was mended
	Failure, Hint string // why heal has found nothing, if it could not do its work

	text string // the mended profile
}

// findRemedy runs heal on one version of a site's profile.
func (d *Daemon) findRemedy(ctx context.Context, file ProfileFile) *Remedy {
	remedy := new(Remedy)
	site, err := d.CheckProfile(file.Name, file.Text)
	if err == nil {
		remedy.Result, err = d.healSite(ctx, site)
	}
	if err == nil {
		remedy.text, remedy.Diff, err = d.mendedText(file, remedy.Result)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && err != nil {
		err = hint.Wrap(fmt.Errorf("the site was not read within %.0f minutes", healTimeout.Minutes()), "look again later")
	}
	mask, scrubber := site.Mask(), site.Scrubber()
	public := func(text string) string { return scrubber.Scrub(mask.Hide(text)) }
	remedy.Result = remedy.Rewritten(public)
	if err != nil {
		remedy.Failure, remedy.Hint = public(profile.Public(err)), public(hint.Of(err))
	}
	d.Log.Info("heal has looked", "site", file.Name, "mended", remedy.Count(mend.Mended), "not_mended", remedy.Count(mend.Unmended), "failure", remedy.Failure)
	return remedy
}

// healSite reads a site at the pace of its runs, and with their Chrome.
func (d *Daemon) healSite(ctx context.Context, site profile.Profile) (result heal.Result, _ error) {
	job, err := d.JobFor(site, 0)
	if err != nil {
		return result, err
	}
	err = d.Engine.WithFinder(ctx, job, func(ctx context.Context, finder *discover.Finder) (err error) {
		result, err = heal.Site(ctx, d.Reader, finder, job.Site)
		return err
	})
	return result, err
}

// mendedText returns a profile with those of a result's changes that may be saved from here.
func (d *Daemon) mendedText(file ProfileFile, result heal.Result) (text, diff string, err error) {
	if text, diff, err = d.checkedText(file, result); err != nil {
		// Where a login or a variable is in use, the guard lets no other button be clicked.
		result.Withdraw("more", "a profile with a login or a variable gets another button to click only in its file")
		return d.checkedText(file, result)
	}
	return text, diff, nil
}

func (d *Daemon) checkedText(file ProfileFile, result heal.Result) (text, diff string, _ error) {
	editor, err := profile.NewEditor(filepath.Join(d.Folder, file.File), []byte(file.Text))
	if err != nil {
		return "", "", err
	}
	diff = result.Apply(editor, file.File)
	if _, err := d.CheckProfile(file.Name, editor.Text()); err != nil {
		return "", "", err
	}
	return editor.Text(), diff, nil
}
