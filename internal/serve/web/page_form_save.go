package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

const nameControl = "name"

// save writes the edited profile, and returns the page to go to. If it cannot, the form says why. site is what the
// text has given when it was checked.
func (f *siteForm) save(ctx context.Context, text string, site profile.Profile) (next string, isSaved bool) {
	f.Focus = "not-saved"
	if len(f.Mistakes) > 0 || f.Failure != nil {
		return "", false
	}
	var err error
	if f.IsNew() {
		next, err = f.saveAndRun(ctx, site)
	} else {
		next, err = sitePath(f.Site), f.saveChanges(ctx, text)
	}
	switch {
	case errors.Is(err, daemon.ErrChanged) && !f.IsNew():
		f.Version = f.version
		f.Failure = &failure{Cause: "The profile was changed elsewhere while you were editing it. The form now has those changes together with yours. Check it, and save again."}
	case err != nil && f.checkName() == "":
		f.Failure = failureOf(err)
	}
	return next, err == nil
}

func (f *siteForm) saveChanges(ctx context.Context, text string) error {
	if f.fileHolds(f.Site, text) { // nothing was changed, or this is the second half of a double press
		return nil
	}
	_, err := f.server.daemon.SaveProfile(ctx, f.Site, text, f.Version)
	return err
}

func (f *siteForm) fileHolds(site, text string) bool {
	file, err := f.server.daemon.ProfileFile(site)
	return err == nil && file.Text == text
}

// saveAndRun adds the site, and returns the page of its first run.
func (f *siteForm) saveAndRun(ctx context.Context, site profile.Profile) (string, error) {
	d := f.server.daemon
	// No comment in a draft is the user's, so it is drafted anew. Its samples then line up, and its hints use the new names.
	site.Name = f.Name
	text, err := profile.Draft(site, f.samples(ctx, site))
	if err != nil {
		return "", err
	}
	// A browser drops its first request at a second press, and that must not leave the site without its run.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	_, err = d.SaveProfile(ctx, f.Name, string(text), daemon.NoVersion)
	if err != nil && !f.fileHolds(f.Name, string(text)) {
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

// samples returns the first value of each column, by its name. Without a look there are none.
func (f *siteForm) samples(ctx context.Context, site profile.Profile) map[string]string {
	samples := map[string]string{}
	if f.look == nil {
		return samples
	}
	table, _ := f.look.Rows(ctx, site) // a profile does without samples
	for _, row := range table.Rows {
		for name, field := range gjson.Parse(row).Map() {
			samples[name] = cmp.Or(samples[name], cellOf(field).Text)
		}
	}
	return samples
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
		return term.Sentence(err.Error())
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
