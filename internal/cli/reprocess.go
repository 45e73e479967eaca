package cli

import (
	"cmp"
	"database/sql"
	"errors"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/queue"
)

func (a *app) reprocessCommand() *cobra.Command {
	var path, reportPath string
	var job engine.Job
	var files filesFlag
	command := &cobra.Command{
		Use:   "reprocess PROFILE",
		Short: "Rebuild a site's records from its last run, with no request",
		Long: `Read the raw batches of the site's latest run again, by the profile as it is now, and publish the result if
the gate lets it pass. The verdict and the exit status are those of a run.`,
		Example:           `  pagedrain reprocess shop.yaml && pagedrain export shop.yaml -o shop.csv`,
		Args:              argCount(1, 1, "one profile"),
		ValidArgsFunction: filesEndingIn("yaml", "yml"),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if job.Site, err = profile.Load(args[0]); err != nil {
				return usage(err)
			}
			if err := cmp.Or(checkReport(reportPath), refuseOverwrite([]string{path, args[0]}, reportPath)); err != nil {
				return err
			}
			job.Site = files.withFolder(command.Flags(), job.Site)
			ctx := command.Context()
			return withDatabase(ctx, path, func(db *sql.DB, q *queue.Queue) (err error) {
				if job.Site, err = runner.AsStored(ctx, db, q, job.Site); err != nil {
					return err
				}
				e, err := engine.New(ctx, db, browser.Options{})
				if err != nil {
					return err
				}
				defer e.Close()
				display := a.display(job.Site.Name, "reading the staged batches")
				r, err := e.Reprocess(ctx, job)
				display.stop()
				if err != nil {
					return err
				}
				display.summary(r)
				if err := errors.Join(a.writeReports(reportPath, []report.Report{r}), a.showOutput(publish.WriteOutput(ctx, db, db, job.Site))); err != nil {
					return err
				}
				return verdictError(r.Verdict)
			})
		},
	}
	databaseFlag(command, &path)
	reportFlag(command, &reportPath)
	files.register(command.Flags())
	forceFlag(command, &job.Force)
	return command
}
