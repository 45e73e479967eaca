package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain"
	"github.com/pagedrain/pagedrain/internal/cli/demo"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

func (a *app) demoCommand() *cobra.Command {
	var chrome chromeFlags
	var serve string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Drain a built-in shop on this machine",
		Long: "Serve a small shop with infinite scroll on loopback, and drain it as any other site would be. Nothing is stored.\n" +
			"With --serve, a POST to /next-day changes some prices, and /alerts is a webhook that shows what it was sent.",
		Example: `  pagedrain demo
  pagedrain demo --serve 127.0.0.1:8474    # only serve it, to try other commands on`,
		Args: argCount(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			shop, err := demo.Serve(serve)
			if err != nil {
				return err
			}
			defer shop.Close()
			if serve != "" {
				a.stderr.Print("The shop is at " + shop.Address + " until you press Ctrl-C.\n")
				<-ctx.Done()
				return nil
			}
			r, err := runner.Open(ctx, runner.Options{DB: database.Memory, Chrome: chrome.Options, CallerFollowsUp: true})
			if err != nil {
				return err
			}
			defer func() { _ = r.Close() }() // nothing was stored
			job := clientJob{Job: pagedrain.Profile("{name: demo-shop, url: '" + shop.Address + "'}"), site: profile.Profile{Name: "demo-shop"}}
			job.Delay = 50 * time.Millisecond // the shop is our own; for other sites the default is one second
			reports, err := a.runJobs(ctx, r, []clientJob{job})
			if err != nil {
				return err
			}
			table, err := dataset.Table(ctx, r.DB(), dataset.Query{}, dataset.Part{Site: reports[0].Site})
			if err == nil {
				_, err = a.preview(table, false)
			}
			if err != nil {
				return err
			}
			return verdictError(reports[0].Verdict)
		},
	}
	chrome.register(command.Flags())
	command.Flags().StringVar(&serve, "serve", "", "only serve the shop, at this `host:port`")
	return command
}
