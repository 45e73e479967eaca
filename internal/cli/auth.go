package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

func (a *app) authCommand() *cobra.Command {
	var f visitFlags
	command := &cobra.Command{
		Use:   "auth URL FILE",
		Short: "Log in by hand, and save the login for runs",
		Long: `Open a window of Chrome at the address. Log in there, and then press Enter here or close the window.
The cookies and the local storage are saved in Playwright's storage-state format, for your eyes only.`,
		Example: `  pagedrain auth https://jobs.example/login jobs-login.json
  pagedrain run https://jobs.example/saved --auth jobs-login.json`,
		Args: argCount(2, 2, "the address of a login page, and the file to write"),
		RunE: func(command *cobra.Command, args []string) error {
			address, path := profile.TidyAddress(args[0]), args[1]
			if err := errors.Join(profile.CheckAddress(address), export.CheckWritable(path)); err != nil {
				return usage(err)
			}
			f.Headed = true
			var storage browser.Storage
			err := a.withFinder(command, &f, address, "waiting for you to log in", func(ctx context.Context, finder *discover.Finder, _ engine.Job) (err error) {
				finder.Note("log in in the window, then press Enter here or close the window")
				storage, err = finder.Visit.RecordLogin(ctx, enterPressed(os.Stdin))
				return err
			})
			if errors.Is(err, chrome.ErrNoScreen) {
				return hint.Wrap(chrome.ErrNoScreen, "run pagedrain auth on a machine with a screen and copy the file here, "+
					"or export the site's cookies from your own browser, or log in with before: steps in a profile")
			}
			if err != nil {
				return err
			}
			if login.IsEmpty(storage) {
				return hint.Wrap(fmt.Errorf("the site has left nothing in the browser, so %s was not written", path), "wait until the page shows that you are logged in")
			}
			err = export.WritePrivateFile(path, func(w io.Writer) error {
				encoder := json.NewEncoder(w)
				encoder.SetIndent("", "  ")
				return encoder.Encode(storage)
			})
			if err == nil {
				a.remark(fmt.Sprintf("saved %s and the local storage of %s; use them with --auth %s, or auth: in a profile",
					term.Count(len(storage.Cookies), "cookie"), term.Count(len(storage.Origins), "origin"), path))
			}
			return err
		},
	}
	f.register(command.Flags())
	for _, name := range []string{"headed", "delay"} {
		command.Flags().Lookup(name).Hidden = true
	}
	return command
}
