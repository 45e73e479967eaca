package daemon

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
)

// Schema returns what is known of the columns of a site's stored records.
func (d *Daemon) Schema(ctx context.Context, name string) (browse.Schema, error) {
	site, err := d.folder.site(name)
	if err != nil {
		return browse.Schema{}, err
	}
	stored, err := dataset.LoadSite(ctx, d.Reader, name)
	return browse.Schema{Columns: slices.Concat(stored.Columns, stored.Added), Locale: site.Locale}, err
}

// Fields returns the fields of a site's record as a JSON object, even if the record is gone, or "" if there is none.
func (d *Daemon) Fields(ctx context.Context, name, key string) (string, error) {
	stored, err := dataset.Lookup(ctx, d.Reader, name, key)
	return stored.Fields, err
}

// FilesDir returns the folder that a site's files are downloaded to, or "" if it has none.
func (d *Daemon) FilesDir(name string) string {
	site, err := d.folder.site(name)
	if err != nil {
		return ""
	}
	root := site.Files
	if job, err := d.Job(site.Profile); err == nil { // the daemon's flags may name another folder
		root = job.Site.Files
	}
	if root == "" {
		return ""
	}
	return filestore.Dir(root, name)
}

// ChangesByRun returns the counts of each of a site's runs that has changed any record, newest first.
func (d *Daemon) ChangesByRun(ctx context.Context, name string) ([]dataset.RunChanges, error) {
	return dataset.ChangesByRun(ctx, d.Reader, name)
}

// Changelog returns a page of the records that a site's runs have found new, changed or gone.
func (d *Daemon) Changelog(ctx context.Context, name string, page dataset.ChangelogPage) ([]dataset.Event, error) {
	return dataset.Changelog(ctx, d.Reader, name, page)
}
