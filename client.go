package pagedrain

import (
	"cmp"
	"context"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/system/version"
)

// NoDelay, as the Delay of [Options] or of a [Job], sends requests as fast as the site answers them.
// It is for sites of your own. Crawl-delay and Retry-After still hold.
const NoDelay time.Duration = -1

// Options configure a [Client]. The zero value is ready to use.
type Options struct {
	// DB is where runs and records are kept: a SQLite file, which is made if it is missing, or a postgres:// address.
	// If it is empty, they are kept in a temporary file, and are lost at Close.
	DB string

	// Delay is the least time between two requests to a host, across all clients and processes that share the
	// database. Zero means one second; see [NoDelay]. A profile's delay outranks it.
	Delay time.Duration

	// UserAgent is the name to give to sites. Its first word is looked up in robots.txt.
	// If it is empty, it is "pagedrain/" and this module's version.
	UserAgent string

	// Browser is Chrome's path, or the ws:// address of one that is running.
	// If it is empty, the headless shell, Chromium, Chrome and Edge are looked for.
	Browser string

	// NoSandbox turns off the sandbox that protects this machine from a page. Chrome needs that in most containers,
	// and the error of a Chrome that does not start says so. For root it is implied, as Chrome allows root no sandbox.
	NoSandbox bool

	// Headed shows the browser's window.
	Headed bool
}

// A Client reads lists, and keeps their records. Make one with [Open]; it has no fields to set.
//
// A Client is safe for concurrent use. Its calls share one database, one browser, and the pace for each host.
// Different sites can run at once, and each site has one run at a time.
type Client runner.Runner

func (c *Client) runner() *runner.Runner { return (*runner.Runner)(c) }

// Open opens the database and returns a client, which the caller must close. ctx bounds only the opening.
func Open(ctx context.Context, options Options) (*Client, error) {
	chrome := browser.Options{Path: options.Browser, Headed: options.Headed, NoSandbox: options.NoSandbox, UserAgent: cmp.Or(options.UserAgent, version.UserAgent())}
	if err := runner.CheckUserAgent(chrome.UserAgent); err != nil {
		return nil, hint.Go.Tell(err)
	}
	r, err := runner.Open(ctx, runner.Options{
		DB: options.DB, Temporary: options.DB == "", Chrome: chrome, Audience: hint.Go,
		Delay: max(cmp.Or(options.Delay, runner.DefaultDelay), 0),
	})
	return (*Client)(r), hint.Go.Tell(err, options.DB)
}

// Close interrupts the calls that are under way, which return [ErrClosed], and waits for them. It then stops Chrome and
// closes the database. It may be called more than once, but not from a job's callback.
func (c *Client) Close() error { return c.runner().Close() }

// tell returns an error as the client's caller is to see it. input is what the caller has written, which stays as it is.
func (c *Client) tell(err error, input ...string) error {
	options := c.runner().Options()
	return options.Audience.Tell(err, append(input, options.DB, options.Chrome.Path)...)
}
