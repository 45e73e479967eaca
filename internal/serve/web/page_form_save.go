package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

const nameControl = "name"

// save writes the edited profile, and returns the page to go to. If it cannot, the form says why.
func (f *siteForm) save(ctx context.Context, editor *profile.Editor) (next string, isSaved bool) {
	f.Focus = "not-saved"
	if len(f.Mistakes) > 0 || f.Failure != nil {
		return "", false
	}
	var err error
	if f.IsNew() {
		next, err = f.saveAndRun(ctx, editor)
	} else {
		next, err = sitePath(f.Site), f.saveChanges(ctx, editor.Text())
	}
	switch {
	case errors.Is(err, daemon.ErrChanged) && !f.IsNew():
		f.Version = f.version
		f.Failure = &failure{"The profile was changed elsewhere while you were editing it. The form now has those changes together with yours.", "Check it, and save again."}
	case err != nil && f.checkName() == "":
		f.Failure = failureOf(err)
	}
	return next, err == nil
}

func (f *siteForm) saveChanges(ctx context.Context, text string) error {
	if f.fileHolds(f.Site, text) { // nothing was changed, or this is the second half of a double press
		return nil
	}
	_, err := f.server.daemon.SaveProfile(ctx, f.Site, text, cmp.Or(f.Version, f.version))
	return err
}

func (f *siteForm) fileHolds(site, text string) bool {
	file, err := f.server.daemon.ProfileFile(site)
	return err == nil && file.Text == text
}

// saveAndRun adds the site, and returns the page of its first run.
func (f *siteForm) saveAndRun(ctx context.Context, editor *profile.Editor) (string, error) {
	d := f.server.daemon
	if err := editor.SetName(f.Name); err != nil {
		return "", err
	}
	// A browser drops its first request at a second press, and that must not leave the site without its run.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	_, err := d.SaveProfile(ctx, f.Name, editor.Text(), daemon.NoVersion)
	if err != nil && !f.fileHolds(f.Name, editor.Text()) {
		return "", err
	}
	if isSecondPress := err != nil; isSecondPress {
		if runs, _, err := d.Runs(ctx, f.Name, 0, 1); err == nil && len(runs) > 0 {
			return runPath(runs[0].ID), nil
		}
	}
	run, err := d.RequestRun(ctx, f.Name)
	if err != nil {
		return "", fmt.Errorf("the site is saved, but its first run has not started: %w", err)
	}
	return runPath(run), nil
}

// checkName returns what is wrong with a new site's name, or "".
func (f *siteForm) checkName() string {
	if !f.IsNew() {
		return ""
	}
	switch err := f.server.daemon.CheckNewName(f.Name); {
	case f.Name == "":
		return "Give the site a name."
	case errors.Is(err, daemon.ErrConflict):
		return "Another site has this name. Choose a different one."
	case err != nil:
		return siteform.Sentence(err.Error())
	}
	return ""
}

// proposeName returns a name for an address that no site has, in the folder or in the database.
func (s *server) proposeName(ctx context.Context, address string) string {
	return siteform.ProposeName(address, func(name string) bool {
		return errors.Is(s.daemon.CheckNewName(name), daemon.ErrConflict) || s.hasStoredRecords(ctx, name)
	})
}

// hasStoredRecords reports whether a site that was removed, or was run from the command line, has left records.
func (s *server) hasStoredRecords(ctx context.Context, name string) bool {
	stored, err := dataset.LoadSite(ctx, s.daemon.Reader, name)
	return err == nil && stored.Stored > 0
}
