package cli

import (
	"context"
	"database/sql"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pagedrain/pagedrain/queue"
)

// A completableFlag takes one of some words, which a shell can offer.
type completableFlag struct {
	pflag.Value
	words []string
}

func withCompletions[T ~string](value pflag.Value, words []T) pflag.Value {
	w := completableFlag{Value: value}
	for _, word := range words {
		w.words = append(w.words, string(word))
	}
	return w
}

// offerCompletions has the shell offer the words of each flag that has some.
func offerCompletions(command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if w, has := flag.Value.(completableFlag); has {
			// This fails only for a flag that does not exist, or already has completions.
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(w.words, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, sub := range command.Commands() {
		offerCompletions(sub)
	}
}

func filesEndingIn(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// completeSites offers the names of the sites in a database. If the database cannot be read quickly, it offers none.
func (a *app) completeSites(path *string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 || a.common.applySettings(command) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(command.Context(), 2*time.Second)
		defer cancel()
		_ = readDatabase(ctx, *path, func(_ *sql.DB, q *queue.Queue) error {
			runs, err := q.Latest(ctx)
			for _, run := range runs {
				names = append(names, run.Site)
			}
			return err
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
