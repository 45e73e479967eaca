package cli

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

func (a *app) exportCommand() *cobra.Command {
	var path string
	var output outputFlags
	var history, rejects bool
	command := &cobra.Command{
		Use:   "export SITE",
		Short: "Write a site's current records, their history or the rejects",
		Long: `Write a site's records from all its runs, without those that are gone. SITE is its name, address or profile.
--only and --rejects are about the latest run, unless --since is given.`,
		Example: `  pagedrain export shop -o shop.xlsx
  pagedrain export shop --only changed --since 7d --fields title,price,_previous
  pagedrain export shop --history --format csv
  pagedrain export https://shop.example/catalog | jq .price`,
		Args:              argCount(1, 1, "the name of one site"),
		ValidArgsFunction: a.completeSites(&path),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case rejects && (history || len(output.Only) > 0):
				return usage(errors.New("--rejects goes with neither --history nor --only: a reject has no history"))
			case rejects:
				output.View = dataset.Rejects
			case history:
				output.View = dataset.History
			}
			if err := cmp.Or(output.check(a), refuseOverwrite([]string{path}, output.output)); err != nil {
				return err
			}
			ctx := command.Context()
			return readDatabase(ctx, path, func(db *sql.DB, q *queue.Queue) error {
				site, err := siteOf(ctx, db, q, args[0])
				if err != nil {
					return err
				}
				return a.writeRecords(ctx, db, output, dataset.Part{Site: site})
			})
		},
	}
	flags := command.Flags()
	databaseFlag(command, &path)
	output.register(flags)
	flags.Var(listOf(&output.fields, "names", func(name string) (string, error) { return name, nil }), "fields", "write only these columns, in this order; several with commas")
	flags.Var(parsedFlag[time.Time]{&output.Since, "time", dataset.ParseSince}, "since", "go back this far, such as 24h, 7d or 2026-03-01; alone, it means --only new,changed")
	flags.BoolVar(&history, "history", false, "write a row for each thing that has happened to a record")
	flags.BoolVar(&rejects, "rejects", false, "write the rejected records, each with its reason")
	return command
}

// readDatabase is like [withDatabase] for a command that stores nothing, and also works on a read-only mount.
func readDatabase(ctx context.Context, path string, read func(*sql.DB, *queue.Queue) error) error {
	return database.Read(ctx, path, func(db *sql.DB) error {
		q, err := queue.Open(ctx, db)
		if err != nil {
			return err
		}
		return read(db, q)
	})
}

// withDatabase opens a database that must exist, calls use, and closes the database.
func withDatabase(ctx context.Context, path string, use func(*sql.DB, *queue.Queue) error) error {
	db, err := database.OpenExisting(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // all that matters has been committed
	q, err := queue.Open(ctx, db)
	if err == nil {
		err = use(db, q)
	}
	return database.Explain(path, err)
}

// siteOf returns the name of the site that an argument stands for: its name, its address or its profile.
// The site must have had a run.
func siteOf(ctx context.Context, db *sql.DB, q *queue.Queue, argument string) (string, error) {
	names := []string{argument}
	if site, err := profile.Load(argument); err == nil {
		if site, err = runner.AsStored(ctx, db, q, site); err != nil {
			return "", err
		}
		names = append(names, site.Name)
	}
	for _, name := range names {
		if runs, err := q.Runs(ctx, name, 0, 1); err != nil || len(runs) > 0 {
			return name, err
		}
	}
	const maxNamed = 10
	latest, err := q.Latest(ctx)
	if err != nil {
		return "", err
	}
	var known []string
	for _, run := range latest[:min(len(latest), maxNamed)] {
		known = append(known, run.Site)
	}
	advice := "pagedrain status lists them all: " + strings.Join(known, ", ")
	if len(known) == 0 {
		advice = "the database has no sites yet; add one with pagedrain run"
	}
	return "", hint.Wrap(fmt.Errorf("the database has no site %s", argument), advice)
}
