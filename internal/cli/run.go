package cli

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/cause"
	"github.com/pagedrain/pagedrain/internal/database"
	"github.com/pagedrain/pagedrain/internal/engine"
	"github.com/pagedrain/pagedrain/internal/export"
	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/queue"
)

type runFlags struct {
	visitFlags
	outputFlags
	db, report                        string
	concurrency, maxPages, maxRecords int
	maxTime                           time.Duration
	restart, rediscover               bool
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
  pagedrain run shop.yaml -o shop.jsonl --report run.json
  pagedrain run https://shop.example/catalog --max-records 100 -o - | jq .title`,
		Args: needs(1, -1, "the address of a list, or a profile"),
		RunE: func(command *cobra.Command, args []string) error {
			jobs, err := f.jobs(command, args)
			if err != nil {
				return err
			}
			return database.Explain(f.db, a.run(command.Context(), &f, jobs))
		},
	}
	flags := command.Flags()
	databaseFlag(command, &f.db)
	f.outputFlags.register(flags)
	f.visitFlags.register(flags)
	f.registerMode(flags)
	flags.StringVar(&f.report, "report", "", "write a report to this `file`, one JSON object for each site")
	flags.Var(atLeast(&f.concurrency, 1), "concurrency", "how many requests may be under way at once")
	flags.Var(atLeast(&f.maxPages, 0), "max-pages", "stop after this many batches")
	flags.Var(atLeast(&f.maxRecords, 0), "max-records", "stop after this many records")
	flags.Var(duration(&f.maxTime, 0), "max-time", "stop after this long")
	flags.BoolVar(&f.restart, "restart", false, "drop an interrupted run, and start anew")
	flags.BoolVar(&f.rediscover, "rediscover", false, "start anew, and look at the page again in place of using the stored recipe")
	return command
}

func (f *runFlags) jobs(command *cobra.Command, args []string) (jobs []engine.Job, err error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if f.report != "" && f.report != "-" {
		if err := export.Writable(f.report); err != nil {
			return nil, usage(hint.Wrap(err, "give --report a file in a folder that you can write to"))
		}
	}
	for _, argument := range args {
		site, err := profile.Load(argument)
		if err != nil {
			return nil, usage(err)
		}
		if slices.ContainsFunc(jobs, func(other engine.Job) bool { return other.Site.Name == site.Name }) {
			return nil, usage(hint.Wrap(fmt.Errorf("two sites are called %s", site.Name), "give each profile a name of its own"))
		}
		job, err := f.job(command.Flags(), site)
		if err != nil {
			return nil, err
		}
		job.Concurrency, job.MaxPages, job.MaxRecords, job.MaxTime = f.concurrency, f.maxPages, f.maxRecords, f.maxTime
		job.Restart, job.Rediscover = f.restart, f.rediscover
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func (a *app) run(ctx context.Context, f *runFlags, jobs []engine.Job) error {
	db, err := database.Open(ctx, f.db)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // all that matters has been committed
	reports, err := a.drain(ctx, db, f.Options, jobs)
	if ctx.Err() != nil {
		err = hint.Wrap(err, "the same command goes on from where this run stopped")
	}
	if len(reports) > 0 {
		err = errors.Join(err, a.writeReports(f.report, reports))
	}
	if err != nil {
		return err
	}
	worst := engine.Complete
	var published []selection
	for _, report := range reports {
		if report.Verdict.WorseThan(worst) {
			worst = report.Verdict
		}
		if report.Verdict.Published() {
			published = append(published, selection{report.Site, report.ID, report.Loaded})
		}
	}
	if len(published) > 0 {
		if err := a.writeRecords(ctx, db, f.outputFlags, published, len(jobs) > 1); err != nil && !isClosedPipe(err) {
			return hint.Wrap(err, "the records are stored; get them with pagedrain export "+published[0].site)
		}
	}
	return verdictError(worst)
}

// drain runs the jobs one after the other, and shows how each goes.
func (a *app) drain(ctx context.Context, db *sql.DB, chrome browser.Options, jobs []engine.Job) (reports []engine.Report, err error) {
	e, err := engine.New(ctx, db, chrome)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	for _, job := range jobs {
		display := a.display(job.Site.Name)
		job.OnProgress, job.OnNote = display.progress, display.note
		report, err := e.Run(ctx, job)
		display.stop()
		if errors.Is(err, queue.ErrBusy) { // which need not stop the other sites
			report = engine.Report{Site: job.Site.Name, Lists: []engine.ListReport{},
				Outcome: engine.Outcome{Verdict: engine.Failed, Reason: err.Error(), Cause: cause.Busy, Hint: hint.Of(err)}}
		} else if err != nil {
			return reports, err
		}
		display.summary(report)
		reports = append(reports, report)
	}
	return reports, nil
}

func (a *app) writeReports(path string, reports []engine.Report) error {
	if path == "" {
		return nil
	}
	var lines bytes.Buffer
	for _, report := range reports {
		if err := writeJSON(&lines, report); err != nil {
			return err
		}
	}
	return a.writeTo(path, func(w io.Writer) error { _, err := lines.WriteTo(w); return err })
}

// writeJSON writes a value on one line.
func writeJSON(w io.Writer, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(append(export.AppendCompact(nil, text.String()), '\n'))
	return err
}
