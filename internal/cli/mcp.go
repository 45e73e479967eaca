package cli

import (
	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/serve/assistant"
)

type mcpFlags struct {
	visitFlags
	limitFlags
	db           string
	allowPrivate bool
}

func (a *app) mcpCommand() *cobra.Command {
	var f mcpFlags
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Let an AI assistant read lists, by the Model Context Protocol",
		Long: `Serve the tools run, records, inspect and find_api on standard input and output. An MCP client starts this command.
The assistant can name no file, variable or private address. The flags hold for all of its calls, and so does robots.txt.`,
		Example: `  pagedrain mcp --db ~/pagedrain.db
  pagedrain mcp --db :memory: --max-records 10000 --allow-private`,
		Args:              argCount(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return a.serveAssistant(command, &f) },
	}
	flags := command.Flags()
	databaseFlag(command, &f.db)
	f.visitFlags.register(flags)
	f.limitFlags.register(flags)
	flags.BoolVar(&f.allowPrivate, "allow-private", false, "let the assistant open addresses on this machine and on private networks")
	return command
}

func (a *app) serveAssistant(command *cobra.Command, f *mcpFlags) error {
	// A mistake in the flags is the operator's to see, and must not wait for the assistant's first call.
	if _, err := f.job(command.Flags(), profile.Profile{}); err != nil {
		return err
	}
	r, err := runner.Open(command.Context(), runner.Options{DB: f.db, Chrome: f.Options, Audience: hint.Assistant})
	if err != nil {
		return hint.Wrap(err, "give --db the full path of a file that you can write to; an MCP client may start this command in any folder")
	}
	defer func() { _ = r.Close() }() // all that matters has been committed
	log := a.logger()
	return assistant.Serve(command.Context(), r, assistant.Options{
		Settings: f.settings(command.Flags(), profile.Profile{}), Limit: f.withLimits, AllowPrivate: f.allowPrivate,
		OnReport: func(r report.Report) { (&logDisplay{app: a, log: log.With("site", r.Site)}).summary(r) },
	})
}
