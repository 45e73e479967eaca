package cli

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

type runFlags struct {
	visitFlags
	limitFlags
	outputFlags
	filesFlag
	db, report                         string
	restart, rediscover, force, dryRun bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run URL|PROFILE...",
		Short: "Read a list to its end, and write its records",
		Long: `Read a list to its end by the cheapest way that the site allows, and write this run's records.
An interrupted run goes on where it stopped when the same command is given again.

Exit status: 0 complete or capped, 1 failed, 2 bad flags or profile, 3 incomplete, 4 withheld, 5 disallowed.`,
		Example: `  pagedrain run https://shop.example/catalog
  pagedrain run shop.yaml -o shop.xlsx --report run.json
  pagedrain run shop.yaml --only new,changed -o news.csv
  pagedrain run https://shop.example/catalog --max-records 100 -o - | jq .title`,
		Args:              argCount(1, -1, "the address of a list, or a profile"),
		ValidArgsFunction: filesEndingIn("yaml", "yml"),
		RunE: func(command *cobra.Command, args []string) error {
			jobs, err := f.jobs(a, command, args)
			if err != nil {
				return err
			}
			return database.Explain(f.db, a.run(command.Context(), &f, jobs))
		},
	}
	flags := command.Flags()
	databaseFlag(command, &f.db)
	f.outputFlags.register(flags)
	f.filesFlag.register(flags)
	f.visitFlags.register(flags)
	f.registerMode(flags)
	f.registerList(flags)
	reportFlag(command, &f.report)
	forceFlag(command, &f.force)
	flags.BoolVar(&f.dryRun, "dry-run", false, "read and check as usual, and store nothing")
	f.limitFlags.register(flags)
	flags.BoolVar(&f.restart, "restart", false, "drop an interrupted run, and start anew")
	flags.BoolVar(&f.rediscover, "rediscover", false, "start anew, and look at the page again in place of using the stored recipe")
	return command
}

func (f *runFlags) jobs(a *app, command *cobra.Command, args []string) (jobs []engine.Job, _ error) {
	if err := cmp.Or(f.check(a), checkReport(f.report), refuseSameOutput(f.output, f.report), refuseOverwrite(append([]string{f.db}, args...), f.output, f.report)); err != nil {
		return nil, err
	}
	sites, err := loadSites(args, nil)
	if err != nil {
		return nil, err
	}
	for _, site := range sites {
		job, err := f.job(command.Flags(), f.withFolder(command.Flags(), site))
		if err != nil {
			return nil, err
		}
		job.Restart, job.Rediscover, job.Force, job.DryRun = f.restart || f.rediscover, f.rediscover, f.force, f.dryRun
		job.Deliver = a.changesToDeliver(f.outputFlags)
		if err := refuseOverwrite([]string{job.Site.Auth}, f.output, f.report); err != nil {
			return nil, err
		}
		jobs = append(jobs, f.withLimits(job))
	}
	f.WithSite, f.nothingStored = len(jobs) > 1, f.dryRun
	return jobs, nil
}

func (a *app) run(ctx context.Context, f *runFlags, jobs []engine.Job) error {
	if f.dryRun {
		return a.dryRun(ctx, f, jobs)
	}
	db, err := database.Open(ctx, f.db)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // all that matters has been committed
	if err := findStored(ctx, db, jobs); err != nil {
		return err
	}
	return a.runOn(ctx, db, db, f, jobs)
}

// runOn runs the jobs and writes their output. The runs are kept in db, and the pace of requests in paceDB,
// which may be the same database or nil.
func (a *app) runOn(ctx context.Context, db, paceDB *sql.DB, f *runFlags, jobs []engine.Job) error {
	reports, err := a.runJobs(ctx, db, paceDB, f.Options, jobs)
	if ctx.Err() != nil && !f.dryRun {
		err = hint.Wrap(err, "the same command goes on from where this run stopped")
	}
	if len(reports) > 0 {
		err = errors.Join(err, a.writeReports(f.report, reports))
	}
	if len(reports) < len(jobs) {
		a.sendAlerts(ctx, db, jobs)
		return err
	}
	worst := verdict.Complete
	var published []dataset.Part
	for _, r := range reports {
		if r.Verdict.WorseThan(worst) {
			worst = r.Verdict
		}
		if r.Verdict.Published() {
			published = append(published, dataset.Part{Site: r.Site, Run: r.ID})
		}
	}
	delivered, writeErr := a.writePublished(ctx, db, f.outputFlags, published)
	a.sendAlerts(ctx, db, jobs)
	// Delivery is noted last, and only if all went well. Whoever sees this command fail or die may well repeat it without
	// reading its output, and the repeat replaces that output. So may the command that is keeping a site busy.
	metOtherRun := slices.ContainsFunc(reports, func(r report.Report) bool { return r.Cause == cause.Busy })
	if delivered && err == nil && !metOtherRun {
		writeErr = markDelivered(ctx, db, published, a.changesToDeliver(f.outputFlags))
	}
	return cmp.Or[error](writeErr, err, verdictError(worst))
}

// runJobs runs the jobs one after the other, and shows how each goes.
func (a *app) runJobs(ctx context.Context, db, paceDB *sql.DB, chrome browser.Options, jobs []engine.Job) (reports []report.Report, err error) {
	e, err := engine.New(ctx, db, chrome)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	e.PaceWith(paceDB)
	// Neither an output that cannot be written nor a busy site stops the other sites.
	var outputErr error
	for _, job := range jobs {
		display := a.display(job.Site.Name, lookingAtPage)
		job.OnNote, job.OnProgress = display.note, func(p report.Progress) { display.progress(p); tuneGC(p) }
		r, err := e.Run(ctx, job)
		display.stop()
		if errors.Is(err, queue.ErrBusy) {
			r = report.Aborted(job.Site, err)
		} else if err != nil {
			return reports, err
		}
		display.summary(r)
		reports = append(reports, r)
		if !job.DryRun { // whatever the verdict, since an earlier run may have been killed before it wrote the file
			outputErr = errors.Join(outputErr, a.writeProfileOutput(ctx, db, job.Site))
		}
	}
	return reports, outputErr
}
