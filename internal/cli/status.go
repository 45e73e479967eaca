package cli

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/queue"
)

type statusFlags struct {
	db, dump string
	json     bool
	run      int
}

// runStatus is what the status command says of a run.
type runStatus struct {
	report.Status
	Stored int `json:"stored"` // the site's current records
}

func (a *app) statusCommand() *cobra.Command {
	var f statusFlags
	command := &cobra.Command{
		Use:   "status [SITE]",
		Short: "Show how the sites' last runs went, or tell the story of one",
		Example: `  pagedrain status
  pagedrain status shop
  pagedrain status shop --run 12 --dump evidence`,
		Args:              argCount(0, 1, "at most one site"),
		ValidArgsFunction: a.completeSites(&f.db),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && (f.run != 0 || f.dump != "") {
				return usage(hint.Wrap(errors.New("--run and --dump need a site"), "pagedrain status lists the sites"))
			}
			ctx := command.Context()
			return readDatabase(ctx, f.db, func(db *sql.DB, q *queue.Queue) error {
				if len(args) == 0 {
					return a.showSites(ctx, db, q, f)
				}
				return a.showSite(ctx, db, q, f, args[0])
			})
		},
	}
	databaseFlag(command, &f.db)
	command.Flags().BoolVar(&f.json, "json", false, "write one JSON object for each site")
	command.Flags().Var(atLeast(&f.run, 0), "run", "show the run with this number, and not the latest")
	command.Flags().StringVar(&f.dump, "dump", "", "write the screenshot, page and calls of a run that went wrong to this `folder`")
	return command
}

func statusesOf(ctx context.Context, db *sql.DB, q *queue.Queue, runs []queue.Summary) ([]runStatus, error) {
	statuses := make([]runStatus, len(runs))
	for i, run := range runs {
		status, statusErr := report.StatusOf(ctx, q, run, 0)
		site, err := dataset.LoadSite(ctx, db, run.Site)
		if err = cmp.Or(statusErr, err); err != nil {
			return nil, err
		}
		statuses[i] = runStatus{status, site.Stored}
	}
	return statuses, nil
}

func (s runStatus) verdictOrState() string { return cmp.Or(string(s.Verdict), string(s.State)) }

func (s runStatus) startTime() string {
	if s.Started.IsZero() {
		return "not yet"
	}
	return s.Started.Local().Format("2006-01-02 15:04")
}

func (a *app) showSites(ctx context.Context, db *sql.DB, q *queue.Queue, f statusFlags) error {
	runs, err := q.Latest(ctx)
	if err != nil {
		return err
	}
	statuses, err := statusesOf(ctx, db, q, runs)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, s := range statuses {
		if f.json {
			err = cmp.Or(err, writeJSON(a.stdout, s))
		}
		rows = append(rows, []string{s.Site, s.verdictOrState(), term.Number(s.Stored), string(s.Mode), s.startTime(), string(s.Cause), report.DoubtCauses(s.Doubts)})
	}
	if !f.json {
		a.stdout.Print(a.stdout.WholeTable([]string{"site", "last run", "records", "mode", "started", "cause", "doubts"}, rows))
	}
	return err
}

func (a *app) showSite(ctx context.Context, db *sql.DB, q *queue.Queue, f statusFlags, site string) error {
	name, err := siteOf(ctx, db, q, site)
	if err != nil {
		return err
	}
	const maxEarlierRuns = 8
	var before int64 // 0 starts at the latest run
	if f.run != 0 {
		before = int64(f.run) + 1
	}
	runs, err := q.Runs(ctx, name, before, 1+maxEarlierRuns)
	if err != nil {
		return err
	} else if len(runs) == 0 || f.run != 0 && runs[0].ID != int64(f.run) {
		return hint.Wrap(fmt.Errorf("site %s has no run %d", name, f.run), "pagedrain status "+name+" lists its runs")
	}
	statuses, err := statusesOf(ctx, db, q, runs)
	if err != nil {
		return err
	}
	evidence, err := dataset.Evidence(ctx, db, name, runs[0].ID)
	switch {
	case err != nil:
		return err
	case f.dump != "":
		return a.dump(f.dump, statuses[0], evidence)
	case f.json:
		return writeJSON(a.stdout, statuses[0])
	}
	a.showRun(statuses[0], statuses[1:])
	if len(evidence) > 0 {
		a.hint(fmt.Sprintf("add --dump FOLDER for what the run last saw: %s", strings.Join(slices.Sorted(maps.Keys(evidence)), ", ")))
	}
	return nil
}

func (a *app) showRun(s runStatus, earlier []runStatus) {
	out := a.stdout
	out.Print(fmt.Sprintf("%s has %s. Run %d started %s.\n", out.Paint(term.Bold, term.Clean(s.Site)), term.Count(s.Stored, "record"), s.ID, s.startTime()))
	for _, list := range s.Lists {
		out.Print(fmt.Sprintf("\n%s: %s, %s\n", term.Clean(list.URL), list.Verdict, term.Count(list.Records, "record")))
		for _, line := range list.Story {
			out.Print(out.Paint(term.Cyan, "→") + " " + out.Wrap(term.Clean(line)) + "\n")
		}
	}
	if s.Verdict != "" {
		out.Print("\n" + summaryOf(out, s.Report))
		a.hint(s.Hint)
	} else {
		out.Print(fmt.Sprintf("It is %s, after %s.\n", s.State, term.Count(s.Pages, "page")))
	}
	if s.State == queue.Interrupted || s.Resumable {
		a.hint("the same pagedrain run command goes on from there")
	}
	var rows [][]string
	for _, e := range earlier {
		rows = append(rows, []string{strconv.FormatInt(e.ID, 10), e.startTime(), e.verdictOrState(), term.Number(e.Loaded), string(e.Mode), string(e.Cause), report.DoubtCauses(e.Doubts)})
	}
	if len(rows) > 0 {
		out.Print("\n" + out.Table([]string{"earlier run", "started", "verdict", "records", "mode", "cause", "doubts"}, rows))
	}
}

func (a *app) dump(folder string, s runStatus, evidence map[string][]byte) error {
	if len(evidence) == 0 {
		return hint.Wrap(fmt.Errorf("run %d of %s has no files", s.ID, s.Site), "they are kept of a site's latest runs that were not complete; name one with --run")
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(evidence)) {
		path := filepath.Join(folder, filepath.Base(name))
		if err := os.WriteFile(path, evidence[name], 0o600); err != nil {
			return err
		}
		a.stdout.Print(path + "\n")
	}
	return nil
}
