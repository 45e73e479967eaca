package cli

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/heal"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/queue"
)

func (a *app) healCommand() *cobra.Command {
	var f visitFlags
	var databasePath string
	var write bool
	command := &cobra.Command{
		Use:   "heal PROFILE",
		Short: "Find new selectors for a profile after the site's redesign",
		Long: `Find the stored records on today's pages, and work out the selectors that give their values. Print the changes
to the profile as a diff, or make them with --write. The exit status is 3 if something could not be mended.`,
		Example:           `  pagedrain heal shop.yaml --write && pagedrain run shop.yaml`,
		Args:              argCount(1, 1, "one profile"),
		ValidArgsFunction: filesEndingIn("yaml", "yml"),
		RunE: func(command *cobra.Command, args []string) error {
			path := args[0]
			if err := checkHeal(path, write); err != nil {
				return usage(err)
			}
			var result heal.Result
			err := a.withFinder(command, &f, path, "looking for the stored records", func(ctx context.Context, finder *discover.Finder, job engine.Job) error {
				site := job.Site
				return withDatabase(ctx, databasePath, func(db *sql.DB, _ *queue.Queue) (err error) {
					result, err = heal.Site(ctx, db, finder, site)
					return err
				})
			})
			if err == nil {
				err = a.editProfile(path, result, write)
			}
			if err != nil {
				return err
			}
			return a.reportHealing(path, result, write)
		},
	}
	f.register(command.Flags())
	f.registerMode(command.Flags())
	databaseFlag(command, &databasePath)
	command.Flags().BoolVar(&write, "write", false, "change the profile's file, in place of printing a diff")
	return command
}

func checkHeal(path string, write bool) error {
	if strings.Contains(path, "://") {
		return hint.Wrap(errors.New("heal takes a profile's file, and an address has no selectors to mend"), "a run of an address finds its list anew by itself")
	}
	if write {
		return hint.Wrap(export.CheckWritable(path), "leave out --write to see the changes")
	}
	return nil
}

// editProfile applies a result to a profile, and writes the file or prints the diff. It reads the file afresh,
// so that a comment which was added while the site was being read is kept.
func (a *app) editProfile(path string, result heal.Result, write bool) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	editor, err := profile.NewEditor(path, content)
	if err != nil {
		return err
	}
	if changes := result.Apply(editor, path); !write || changes == "" {
		_, err := io.WriteString(a.stdout, changes)
		return err
	}
	if content, err = editor.Bytes(); err != nil {
		return err
	}
	return export.WriteFile(path, func(w io.Writer) error { _, err := w.Write(content); return err })
}

// reportHealing says what has become of each selector, and returns the error that sets the exit status.
func (a *app) reportHealing(path string, result heal.Result, isWritten bool) error {
	for _, part := range result.Parts {
		switch {
		case part.Status == mend.Mended:
			a.remark(part.Name + " is mended: the new selector " + part.Why)
		case part.Status == mend.Unmended:
			a.warn(part.Name + " is not mended: " + part.Why)
		case part.Status == mend.Unchecked:
			a.remark(part.Name + " is not checked: " + part.Why)
		case part.Why != "":
			a.remark(part.Name + " is left as it is: " + part.Why)
		}
	}
	mended, unmended := result.Count(mend.Mended), result.Count(mend.Unmended)
	switch {
	case mended > 0 && isWritten:
		a.remark(fmt.Sprintf("%s mended in %s; to see its rows: pagedrain inspect %[2]s", term.Count(mended, "selector"), path))
	case mended > 0:
		a.remark("to make these changes, add --write")
	case unmended == 0:
		a.remark("nothing is broken in " + path)
	}
	if unmended > 0 {
		return verdictError(verdict.Incomplete)
	}
	return nil
}
