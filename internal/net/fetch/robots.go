package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/net/robots"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const (
	robotsTries    = 3
	robotsPause    = 200 * time.Millisecond // before another try, or the client's delay if that is longer
	robotsTimeout  = 30 * time.Second
	robotsMaxAge   = 24 * time.Hour // RFC 9309, 2.4
	maxRobotsBytes = 8 << 20        // RFC 9309, 2.5 asks for at least 500 KiB
)

var ignoreRobotsHint = "if the site allows you to read it all the same, " + hint.IgnoreRobots

// robotsCache holds a robotsFile for each origin.
type robotsCache struct {
	mu    sync.Mutex
	files map[string]*robotsFile
}

// A robotsFile is what is known of one origin's robots.txt.
type robotsFile struct {
	fetching *semaphore.Weighted
	latest   atomic.Pointer[robotsResult]
}

// A robotsResult is the outcome of fetching a robots.txt.
type robotsResult struct {
	rules robots.Rules
	err   error
	at    time.Time
}

func (c *robotsCache) of(t target) *robotsFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		c.files = map[string]*robotsFile{}
	}
	if c.files[t.origin] == nil {
		c.files[t.origin] = &robotsFile{fetching: semaphore.NewWeighted(1)}
	}
	return c.files[t.origin]
}

func (f *robotsFile) crawlDelay() time.Duration {
	if latest := f.latest.Load(); latest != nil {
		return latest.rules.Delay
	}
	return 0
}

// rules returns the cached rules, or calls fetch. Concurrent callers share one fetch and its error, but an error is not
// cached for later callers.
func (f *robotsFile) rules(ctx context.Context, fetch func() (robots.Rules, error)) (robots.Rules, error) {
	before := f.latest.Load()
	if before != nil && before.err == nil && time.Since(before.at) < robotsMaxAge {
		return before.rules, nil
	}
	if err := f.fetching.Acquire(ctx, 1); err != nil {
		return robots.Rules{}, err
	}
	defer f.fetching.Release(1)
	if latest := f.latest.Load(); latest != before {
		return latest.rules, latest.err
	}
	rules, err := fetch()
	if ctx.Err() == nil { // a cancelled caller's error says nothing about the site
		f.latest.Store(&robotsResult{rules, err, time.Now()})
	}
	return rules, err
}

func (c *Client) checkRobots(ctx context.Context, to target) error {
	if c.options.IgnoreRobots {
		return nil
	}
	rules, err := c.robots.of(to).rules(ctx, func() (robots.Rules, error) {
		rules, err := c.fetchRobots(ctx, to.origin)
		if err == nil {
			c.options.Pacer.RememberCrawlDelay(to.host(), rules.Delay)
		}
		return rules, err
	})
	if err != nil || rules.Allows(to.url) {
		return err
	}
	return hint.Wrap(cause.Robots.Errorf("robots.txt forbids %s", to), ignoreRobotsHint)
}

func (c *Client) fetchRobots(ctx context.Context, origin string) (robots.Rules, error) {
	for try := 1; ; try++ {
		rules, err := c.tryRobots(ctx, origin)
		switch {
		case err == nil || isPermanent(err):
			return rules, err
		case try == robotsTries:
			return rules, fmt.Errorf("nothing is fetched while robots.txt cannot be read: %w", err)
		}
		select {
		case <-time.After(max(robotsPause, min(c.options.Delay, time.Second))):
		case <-ctx.Done():
			return rules, ctx.Err()
		}
	}
}

// isPermanent reports whether a retry would fail in the same way.
func isPermanent(err error) bool {
	switch cause.Of(err) {
	case cause.Unsafe, cause.TooLarge, cause.Machine:
		return true
	}
	return isUnreachable(err) || isUntrustedCertificate(err) || errors.Is(err, pace.ErrTooLong)
}

func (c *Client) tryRobots(ctx context.Context, origin string) (robots.Rules, error) {
	// The session's cookie jar is neither used nor changed. The login's cookies are sent, to their own host as ever:
	// a site that is all behind its login would else answer with a form or a 401, and its rules would go unread.
	client := c.Fresh()
	client.timeout = min(c.timeout, robotsTimeout)
	request := message.Request{URL: origin + "/robots.txt", Headers: map[string]string{"Accept": "text/plain,*/*;q=0.8"}}
	response, err := client.follow(ctx, request, policy{
		admit: func(ctx context.Context, to target) error { return c.pause(ctx, to, c.delayBeforeRobots(to)) },
		read:  readRobots,
	})
	switch {
	case errors.Is(err, errRedirectLoop): // counts as missing (RFC 9309, 2.3.1.2)
		return robots.Rules{}, nil
	case err != nil:
		return robots.Rules{}, err
	case len(response.Body) > maxRobotsBytes: // using only the first part could miss a Disallow
		return robots.Rules{}, hint.Wrap(cause.TooLarge.Errorf("%s is larger than %d MiB", request.URL, maxRobotsBytes>>20), ignoreRobotsHint)
	case response.Status >= 500 || response.Status == http.StatusTooManyRequests:
		status := strings.TrimSpace(fmt.Sprint(response.Status, " ", http.StatusText(response.Status)))
		return robots.Rules{}, hint.Wrap(cause.Server.Errorf("%s answered %s", request.URL, status),
			"the fault is the site's; run again later")
	}
	return robots.Parse(response.Body, strings.TrimSpace(c.options.UserAgent)), nil
}

// delayBeforeRobots is the least time between a host's last request and one for its robots.txt.
func (c *Client) delayBeforeRobots(to target) time.Duration {
	if !c.options.PaceRobots {
		return 0 // a Retry-After still holds, but the first page is not delayed
	}
	crawlDelay := c.options.Pacer.CrawlDelay(to.host())
	if crawlDelay > maxCrawlDelay { // the run should fail at once, or learn that the site has lowered it
		return c.options.Delay
	}
	return max(c.options.Delay, crawlDelay)
}

// readRobots reads a robots.txt, or enough of it to tell that it is too large. Only a 2xx response has rules.
func readRobots(response *http.Response) ([]byte, error) {
	if response.StatusCode/100 != 2 {
		drainBody(response)
		return nil, nil
	}
	return readUpTo(response, maxRobotsBytes+1)
}
