package cli

import (
	"context"
	"database/sql"
	"os"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// dryRun runs the jobs on a copy of their sites, which is thrown away.
// The real database only records when each host was last asked, so that other runs keep their delay.
func (a *app) dryRun(ctx context.Context, f *runFlags, jobs []engine.Job) error {
	if info, err := os.Stat(f.output); err == nil && info.Mode().IsRegular() {
		a.warn(f.output + " exists, and a dry run replaces nothing; to get the records, name a new file, or -")
		f.output = os.DevNull
	}
	scratch, err := database.OpenTemporary(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Close() }()
	var realDB *sql.DB
	if database.Exists(f.db) {
		if realDB, err = database.Open(ctx, f.db); err != nil {
			return err
		}
		defer func() { _ = realDB.Close() }()
		if err := findStored(ctx, realDB, jobs); err != nil {
			return err
		}
		for _, job := range jobs {
			if err := dataset.Copy(ctx, realDB, scratch, job.Site.Name); err != nil {
				return err
			}
		}
	}
	return a.runOn(ctx, scratch, realDB, f, jobs)
}
