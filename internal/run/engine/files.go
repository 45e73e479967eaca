package engine

import (
	"context"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/download"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
)

// openFolder opens the folder of the site's files, if the run is to download any.
func (s *siteRun) openFolder() (err error) {
	site := s.job.Site
	if site.Files == "" || s.job.DryRun || len(s.site.Rules.FileFields()) == 0 {
		return nil
	}
	if s.folder, err = filestore.Open(site.Files, site.Name); err != nil {
		return hint.Wrap(fmt.Errorf("site %s: the folder for its files: %w", site.Name, err), "give "+hint.Files+", or files in the profile, a folder that pagedrain can write to")
	}
	s.folder.Mask = s.site.Mask
	return nil
}

func (s *siteRun) downloadFiles(ctx context.Context) error {
	if s.folder == nil {
		return nil
	}
	due, done, err := s.toPublish().DueFiles(ctx, s.engine.db, s.staged())
	if err != nil {
		return err
	}
	reading, cancel := s.withTimeLimit(ctx)
	defer cancel()
	s.fileResult, err = download.Files(ctx, reading, download.Options{
		Options: s.crawlOptions(publish.FileList), Folder: s.folder, Due: due, AlreadyDone: done,
	})
	return err
}
