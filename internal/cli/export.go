package cli

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/database"
	"github.com/pagedrain/pagedrain/internal/dataset"
	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/queue"
)

func (a *app) exportCommand() *cobra.Command {
	var path string
	var output outputFlags
	command := &cobra.Command{
		Use:   "export SITE",
		Short: "Write a site's current records",
		Long:  "Write a site's records from all its runs, without those that are gone. SITE is its name, address or profile.",
		Example: `  pagedrain export shop -o shop.jsonl
  pagedrain export https://shop.example/catalog | jq .price`,
		Args: needs(1, 1, "the name of one site"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := output.check(); err != nil {
				return err
			}
			ctx := command.Context()
			return reading(ctx, path, func(db *sql.DB, q *queue.Queue) error {
				runs, err := runsOf(ctx, q, args[0])
				if err != nil {
					return err
				}
				count, err := dataset.Count(ctx, db, runs[0].Site)
				if err != nil {
					return err
				}
				return a.writeRecords(ctx, db, output, []selection{{site: runs[0].Site, count: count}}, false)
			})
		},
	}
	databaseFlag(command, &path)
	output.register(command.Flags())
	return command
}

// reading opens a database that must exist, for as long as read takes.
func reading(ctx context.Context, path string, read func(*sql.DB, *queue.Queue) error) error {
	db, err := database.OpenExisting(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // nothing was written
	q, err := queue.Open(ctx, db)
	if err == nil {
		err = read(db, q)
	}
	return database.Explain(path, err)
}

// runsOf returns the runs of the site that has a name, address or profile, newest first. There is at least one.
func runsOf(ctx context.Context, q *queue.Queue, argument string) ([]queue.Summary, error) {
	names := []string{argument}
	if site, err := profile.Load(argument); err == nil {
		names = append(names, site.Name)
	}
	for _, name := range names {
		if runs, err := q.Runs(ctx, name); err != nil || len(runs) > 0 && name != "" {
			return runs, err
		}
	}
	const mostNamed = 10
	latest, err := q.Runs(ctx, "")
	if err != nil {
		return nil, err
	}
	advice, known := "the database has no sites yet; add one with pagedrain run", []string{}
	for _, run := range latest[:min(len(latest), mostNamed)] {
		known = append(known, run.Site)
		advice = "pagedrain status lists them all: " + strings.Join(known, ", ")
	}
	return nil, hint.Wrap(fmt.Errorf("the database has no site %s", argument), advice)
}
