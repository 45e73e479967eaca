package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/serve/fleet"
	"github.com/pagedrain/pagedrain/internal/serve/web"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/system/process"
	"github.com/pagedrain/pagedrain/internal/system/version"
)

type serveFlags struct {
	visitFlags
	limitFlags
	filesFlag
	daemon.Options
	db, listen, token string
	temporal          fleet.Server
	fleet             string
}

const defaultListen = "127.0.0.1:8473"

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve --profiles DIR",
		Short: "Keep a folder of profiles running, with pages, an API, alerts and metrics",
		Long: `Run each profile in a folder on its schedule, and on request from the pages or the API. A change to the folder
takes effect within seconds. With --edit, sites can also be added and changed in the pages.
SIGTERM leaves the runs to be resumed at the next start.`,
		Example: `  pagedrain serve --edit
  pagedrain serve --profiles profiles
  PAGEDRAIN_TOKEN=$(openssl rand -hex 24) pagedrain serve --profiles profiles --listen :8473 --log-format json`,
		Args: argCount(0, 0, "no arguments; name the folder with --profiles"),
		RunE: func(command *cobra.Command, _ []string) error {
			f.Log, f.Chrome, f.token = a.logger(), f.chromeFlags.Options, strings.TrimSpace(f.token)
			f.Job = func(site profile.Profile) (engine.Job, error) {
				job, err := f.job(command.Flags(), f.withFolder(command.Flags(), site))
				return f.withLimits(job), err
			}
			if _, err := f.Job(profile.Profile{}); err != nil { // finds the mistakes in the flags themselves
				return err
			}
			if err := f.prepareFolder(); err != nil {
				return usage(err)
			}
			if f.temporal.Address != "" && !database.IsPostgres(f.db) {
				return usage(hint.Wrap(errors.New("--temporal needs PostgreSQL: the workers of a fleet cannot share a SQLite file"), "add --db postgres://user@host/name"))
			}
			if err := fleet.CheckName(f.fleet); err != nil {
				return usage(fmt.Errorf("--temporal-queue: %w", err))
			}
			err := f.serve(command.Context())
			if command.Context().Err() != nil { // a signal is the normal way for a daemon to end
				return nil
			}
			return database.Explain(f.db, err)
		},
	}
	flags := command.Flags()
	databaseFlag(command, &f.db)
	flags.StringVar(&f.Folder, "profiles", "profiles", "the `folder` with a .yaml file for each site")
	flags.BoolVar(&f.Edit, "edit", false, "let the pages and the API add, change and remove profiles")
	flags.StringVar(&f.listen, "listen", defaultListen, "the `host:port` of the pages and the API; any but loopback needs --token")
	flags.StringVar(&f.token, "token", "", "the `secret` that every request must bring; better set as PAGEDRAIN_TOKEN")
	flags.Var(intFlag(&f.MaxBrowsers, 2, 1), "max-browsers", "how many sites may use Chrome at once")
	flags.Var(intFlag(&f.MaxRuns, 10, 1), "max-runs", "how many sites may be run at once; in a fleet, how many lists this worker reads at once")
	flags.Var(durationFlag(&f.Keep, 30*24*time.Hour), "keep", "how long to keep the batches, rejects and files of runs that went wrong")
	flags.StringVar(&f.temporal.Address, "temporal", "", "be a worker of a fleet, on the Temporal server at this `host:port`; needs PostgreSQL")
	flags.StringVar(&f.temporal.Namespace, "temporal-namespace", "default", "its `namespace`")
	flags.StringVar(&f.fleet, "temporal-queue", "pagedrain", "the fleet's `name`, with which its task queues, workflows and schedules begin")
	flags.BoolVar(&f.temporal.TLS, "temporal-tls", false, "reach it by TLS, as an API key or any of the files implies")
	flags.StringVar(&f.temporal.APIKey, "temporal-api-key", "", "its API `key`; better set as PAGEDRAIN_TEMPORAL_API_KEY")
	flags.StringVar(&f.temporal.CAFile, "temporal-ca", "", "a `file` with the authority that has signed its certificate")
	flags.StringVar(&f.temporal.Cert, "temporal-cert", "", "a `file` with our certificate")
	flags.StringVar(&f.temporal.KeyFile, "temporal-key", "", "a `file` with that certificate's key")
	f.visitFlags.register(flags)
	f.registerMode(flags)
	f.limitFlags.register(flags)
	f.filesFlag.register(flags)
	return command
}

// prepareFolder checks that the profiles folder exists. With --edit it creates a missing one, to be filled from the pages.
func (f *serveFlags) prepareFolder() error {
	if f.Edit && f.Folder != "" {
		if err := os.MkdirAll(f.Folder, 0o777); err != nil {
			return hint.Wrap(fmt.Errorf("--profiles: the folder cannot be created: %w", err), "name a folder that pagedrain can write to")
		}
	}
	if info, err := os.Stat(f.Folder); err != nil || !info.IsDir() {
		return hint.Wrap(fmt.Errorf("--profiles: there is no folder %q", f.Folder), "name a folder with a .yaml file for each site, or add --edit to start with an empty one")
	}
	return nil
}

func (f *serveFlags) serve(ctx context.Context) error {
	listener, err := web.Listen(f.listen, f.token)
	if errors.Is(err, web.ErrAddress) {
		return usage(err)
	} else if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	path := f.db
	if path == database.Memory { // the daemon needs several connections, and memory serves only one
		folder, err := process.Folder()
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		path = filepath.Join(folder, "pagedrain.db")
	} else if !database.IsPostgres(path) {
		f.DatabaseFile = path
	}
	f.Login, f.Fleet = f.auth, f.temporal.Address != ""
	if f.DB, err = database.Open(ctx, path); err != nil {
		return err
	}
	if f.Reader, err = database.OpenReadOnly(path); err != nil {
		return errors.Join(err, f.DB.Close())
	}
	closeDatabase := func() error { return errors.Join(f.Reader.Close(), f.DB.Close()) }
	runner := daemon.Local
	if f.Fleet {
		temporal, err := fleet.Dial(ctx, f.temporal, f.Log)
		if err != nil {
			return errors.Join(err, closeDatabase())
		}
		defer temporal.Close()
		f.Timezone = "UTC" // the fleet's machines may be in different zones
		runner = func(d *daemon.Daemon) daemon.Runner { return fleet.New(d, temporal, f.fleet) }
	}
	d, err := daemon.New(ctx, f.Options, runner)
	if err != nil {
		return errors.Join(err, closeDatabase())
	}
	f.Log.Info("serving", "address", "http://"+listener.Addr().String(), "profiles", f.Folder, "version", version.Number())
	if err := d.SaveRefusal(); f.Edit && err != nil {
		f.Log.Warn(err.Error())
	}
	serving, ctx := errgroup.WithContext(ctx)
	serving.Go(func() error { return d.Serve(ctx) })
	serving.Go(func() error { return web.Serve(ctx, listener, d, f.token) })
	return f.await(ctx, func() error { return errors.Join(serving.Wait(), closeDatabase()) })
}

// shutdownGrace is less than the ten seconds after which Docker kills a container that it has told to stop.
const shutdownGrace = 8 * time.Second

// await waits for the work to end, but for no longer than shutdownGrace once ctx has ended.
// Giving up is safe: all that is done has been committed, and Chrome dies with the process.
func (f *serveFlags) await(ctx context.Context, work func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- work() }()
	<-ctx.Done()
	select {
	case err := <-ended:
		f.Log.Info("stopped")
		return err
	case <-time.After(shutdownGrace):
		f.Log.Warn("stopped without waiting any longer for Chrome or the database")
		return context.Cause(ctx)
	}
}
