package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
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

func (f *runFlags) jobs(a *app, command *cobra.Command, args []string) (jobs []clientJob, _ error) {
	if err := cmp.Or(f.check(a), checkReport(f.report), refuseSameOutput(f.output, f.report), refuseOverwrite(append([]string{f.db}, args...), f.output, f.report)); err != nil {
		return nil, err
	}
	sites, err := loadSites(args, nil)
	if err != nil {
		return nil, err
	}
	for _, site := range sites {
		job, err := f.clientJob(command.Flags(), site)
		if err != nil {
			return nil, err
		}
		job.FilesDir = f.withFolder(command.Flags(), site.Profile).Files
		job.SkipFiles = job.FilesDir == ""
		job.Concurrency, job.MaxPages, job.MaxRecords, job.MaxTime = f.concurrency, f.maxPages, f.maxRecords, f.maxTime
		job.Restart, job.Rediscover, job.Force = f.restart, f.rediscover, f.force
		if err := refuseOverwrite([]string{job.site.Auth}, f.output, f.report); err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	f.WithSite, f.nothingStored = len(jobs) > 1, f.dryRun
	return jobs, nil
}

func (a *app) run(ctx context.Context, f *runFlags, jobs []clientJob) error {
	if info, err := os.Stat(f.output); f.dryRun && err == nil && info.Mode().IsRegular() {
		a.warn(f.output + " exists, and a dry run replaces nothing; to get the records, name a new file, or -")
		f.output = os.DevNull
	}
	r, err := runner.Open(ctx, runner.Options{DB: f.db, DryRun: f.dryRun, Chrome: f.Options, Deliver: a.changesToDeliver(f.outputFlags), CallerFollowsUp: true})
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // all that matters has been committed
	for i := range jobs {
		if jobs[i].site, err = r.AsStored(ctx, jobs[i].site); err != nil {
			return err
		}
		if err := r.CopyStored(ctx, jobs[i].site.Name); err != nil {
			return err
		}
	}
	return a.runAndWrite(ctx, r, f, jobs)
}

// runAndWrite runs the jobs, writes their reports and records, and sends their alerts.
func (a *app) runAndWrite(ctx context.Context, sites *runner.Runner, f *runFlags, jobs []clientJob) error {
	db := sites.DB()
	reports, err := a.runJobs(ctx, sites, jobs)
	if ctx.Err() != nil && !f.dryRun {
		err = hint.Wrap(err, "the same command goes on from where this run stopped")
	}
	if len(reports) > 0 {
		err = errors.Join(err, a.writeReports(f.report, reports))
	}
	if len(reports) < len(jobs) {
		sites.SendAlerts(ctx, profilesOf(jobs), a.warn)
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
	sites.SendAlerts(ctx, profilesOf(jobs), a.warn)
	// Delivery is noted last, and only if all went well. Whoever sees this command fail or die may well repeat it without
	// reading its output, and the repeat replaces that output. So may the command that is keeping a site busy.
	metOtherRun := slices.ContainsFunc(reports, func(r report.Report) bool { return r.Cause == cause.Busy })
	if delivered && err == nil && !metOtherRun {
		writeErr = markDelivered(ctx, db, published, a.changesToDeliver(f.outputFlags))
	}
	return cmp.Or[error](writeErr, err, verdictError(worst))
}
