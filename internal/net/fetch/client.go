// Package fetch is a polite HTTP client. It obeys robots.txt and each host's rate limit, follows redirects without
// leaking credentials, and limits every response in size and time. Start with [New] and [Client.Do]. It tries each
// request once; retrying is the caller's job.
package fetch

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// maxCrawlDelay is the longest Crawl-delay that the client waits for, unless Options.Delay is at least as long.
const maxCrawlDelay = 15 * time.Minute

// Options say how a client behaves. Route and Pacer are required.
type Options struct {
	Route        *route.Route
	Pacer        *pace.Pacer
	UserAgent    string
	Delay        time.Duration // between two requests to a host; a Crawl-delay can lengthen it
	IgnoreRobots bool
	PaceRobots   bool // fetching robots.txt keeps to Delay and to an earlier Crawl-delay; set it if a process makes many runs
	// Cookies are the user's login. A cookie whose Domain starts with a dot also goes to subdomains.
	Cookies []*http.Cookie
	// OnAnswer, if set, is called with the status of each response, or with 0 if a request got none.
	OnAnswer func(status int)
}

// A Client sends requests, and keeps the cookies that the responses set. It is safe for concurrent use.
type Client struct {
	options   Options
	transport http.RoundTripper
	timeout   time.Duration // for one request, including the response's body
	robots    *robotsCache
	login     *cookiejar.Jar
	jar       *jar
}

// New returns a client with no cookies but those of its options.
func New(options Options) *Client {
	if options.OnAnswer == nil {
		options.OnAnswer = func(int) {}
	}
	return &Client{
		options:   options,
		transport: options.Route.Transport(),
		timeout:   2 * time.Minute,
		robots:    new(robotsCache),
		login:     loginJar(options.Cookies),
		jar:       new(jar),
	}
}

// Fresh returns a client with an empty cookie jar. It shares everything else with c, including the login's cookies.
func (c *Client) Fresh() *Client {
	fresh := *c
	fresh.jar = new(jar)
	return &fresh
}

// WithLogin is like [Client.Fresh], but also replaces the login's cookies.
func (c *Client) WithLogin(cookies []*http.Cookie) *Client {
	fresh := c.Fresh()
	fresh.login = loginJar(cookies)
	return fresh
}

// LoginCookies returns the login's cookies for an address, as the value of a Cookie header.
func (c *Client) LoginCookies(address string) string {
	to, err := parseTarget(address)
	if err != nil {
		return ""
	}
	return withLogin("", c.login.Cookies(to.url))
}

// Do sends a request and follows its redirects. A response of any status is returned with a nil error. An error is
// either ctx's own, or has a cause and a hint and contains no query, cookie or password.
//
// The path and query are sent as given, except that spaces, control characters and non-ASCII bytes are percent-encoded.
func (c *Client) Do(ctx context.Context, request message.Request) (message.Response, error) {
	response, err := c.follow(ctx, request, policy{admit: c.admit, read: readWhole})
	return response, preferContextError(ctx, err)
}

// Allow returns an error unless address is HTTP(S) and robots.txt allows it.
func (c *Client) Allow(ctx context.Context, address string) error {
	to, err := parseTarget(address)
	if err != nil {
		return err
	}
	return preferContextError(ctx, c.checkRobots(ctx, to))
}

// Wait waits until the rate limit allows a request to address's host, for a request that the browser will send. It
// respects a Crawl-delay that is already known, but does not fetch robots.txt.
func (c *Client) Wait(ctx context.Context, address string) error {
	to, err := parseTarget(address)
	if err != nil {
		return err
	}
	return c.waitForTurn(ctx, to)
}

// Observe tells the pacer about a response that the browser received.
func (c *Client) Observe(ctx context.Context, response message.Response) error {
	from, err := parseTarget(response.URL)
	if err != nil {
		return nil // a data: or blob: address has no host to pace
	}
	c.options.OnAnswer(response.Status)
	return c.options.Pacer.Observe(ctx, from.host(), response)
}

func (c *Client) admit(ctx context.Context, to target) error {
	if err := c.checkRobots(ctx, to); err != nil {
		return err
	}
	return c.waitForTurn(ctx, to)
}

func (c *Client) waitForTurn(ctx context.Context, to target) error {
	crawlDelay := c.robots.of(to).crawlDelay()
	if crawlDelay > max(maxCrawlDelay, c.options.Delay) {
		return hint.Wrap(cause.RateLimit.Errorf("%s/robots.txt asks for %s between requests: %w", to.origin, crawlDelay, pace.ErrTooLong),
			"to go at that pace all the same, "+hint.SetDelay+" "+crawlDelay.String())
	}
	return c.pause(ctx, to, max(c.options.Delay, crawlDelay))
}

func (c *Client) pause(ctx context.Context, to target, delay time.Duration) error {
	endWait := waiting.For(ctx, "the pause between requests to "+to.origin)
	defer endWait(false)
	return c.options.Pacer.Wait(ctx, to.host(), delay)
}

// preferContextError returns ctx's error in place of err if ctx has ended, since that is the likely cause.
func preferContextError(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
