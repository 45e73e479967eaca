// Package fetch is polite HTTP: it obeys robots.txt, keeps a host's pace, follows redirects without
// leaking a session, and bounds every answer in size and time. Start with [New] and [Client.Do].
// It makes one try; retrying is the caller's job.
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
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// longestCrawlDelay is the longest Crawl-delay that is sat out unasked.
const longestCrawlDelay = 15 * time.Minute

// Options say how a client behaves. Route and Pacer are required.
type Options struct {
	Route        *route.Route
	Pacer        *pace.Pacer
	UserAgent    string
	Delay        time.Duration // between two requests to a host; a Crawl-delay can lengthen it
	IgnoreRobots bool
	PaceRobots   bool // robots.txt takes a turn too, as it must where many runs may want it at once
	// Cookies are those of a login. One whose Domain starts with a dot is for subdomains too.
	Cookies []*http.Cookie
	// OnAnswer, if it is set, is told the status of each answer, or 0 for a request that got none.
	OnAnswer func(status int)
}

// A Client sends requests and keeps the cookies that they bring. It is safe for concurrent use.
type Client struct {
	options   Options
	transport http.RoundTripper
	timeout   time.Duration // for one request and its whole answer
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

// Fresh returns a client that shares everything with c but the cookies that it has been sent.
func (c *Client) Fresh() *Client {
	fresh := *c
	fresh.jar = new(jar)
	return &fresh
}

// WithLogin is [Client.Fresh] with other cookies than those of the options.
func (c *Client) WithLogin(cookies []*http.Cookie) *Client {
	fresh := c.Fresh()
	fresh.login = loginJar(cookies)
	return fresh
}

// LoginCookies returns those of the options' cookies that go to an address, as a header's value.
func (c *Client) LoginCookies(address string) string {
	to, err := parseTarget(address)
	if err != nil {
		return ""
	}
	return withLogin("", c.login.Cookies(to.url))
}

// Do sends a request and follows its redirects. An answer of any status is returned with a nil error.
// An error is ctx's own, or has a cause and a hint and holds no query, cookie or password.
//
// The path and query go out as given, but for the bytes that no request line can hold:
// spaces, control characters and all beyond ASCII are percent-encoded.
func (c *Client) Do(ctx context.Context, request message.Request) (message.Response, error) {
	response, err := c.follow(ctx, request, policy{admit: c.admit, read: readWhole})
	return response, orDone(ctx, err)
}

// Allow returns an error unless address is HTTP(S) and robots.txt allows it.
func (c *Client) Allow(ctx context.Context, address string) error {
	to, err := parseTarget(address)
	if err != nil {
		return err
	}
	return orDone(ctx, c.checkRobots(ctx, to))
}

// Wait takes a turn at address's host, for a request that someone else sends.
// It keeps to a Crawl-delay that is already known, and fetches nothing.
func (c *Client) Wait(ctx context.Context, address string) error {
	to, err := parseTarget(address)
	if err != nil {
		return err
	}
	return c.takeTurn(ctx, to)
}

// Observe tells the pacer about an answer that someone else got.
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
	return c.takeTurn(ctx, to)
}

func (c *Client) takeTurn(ctx context.Context, to target) error {
	crawlDelay := c.robots.of(to).crawlDelay()
	if crawlDelay > max(longestCrawlDelay, c.options.Delay) {
		return hint.Wrap(cause.RateLimit.Errorf("%s/robots.txt asks for %s between requests: %w", to.origin, crawlDelay, pace.ErrTooLong),
			"to go at that pace all the same, pass --delay "+crawlDelay.String())
	}
	return c.options.Pacer.Wait(ctx, to.host(), max(c.options.Delay, crawlDelay))
}

// orDone returns ctx's error in place of a failure that came with its end.
func orDone(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
