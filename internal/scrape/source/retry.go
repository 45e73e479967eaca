package source

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
)

// Tries is how often anything is tried that may fail for a moment.
const Tries = 3

// triesIfRefused is fewer, because a refusal is seldom an accident.
const triesIfRefused = 2

// Patience decides whether to try again after an error. The zero value is ready for a first try.
type Patience struct {
	// Pause is the wait before the second try; each later one is three times as long.
	Pause                time.Duration
	failures, rateLimits int
}

// DefaultPause is the usual [Patience.Pause].
const DefaultPause = 500 * time.Millisecond

// A site that asks us to slow down has not failed, so it gets more tries. The pacer does the waiting.
const maxRateLimits = 8

// Again waits and reports true if another try may end differently.
func (p *Patience) Again(ctx context.Context, err error) bool {
	tries := Tries
	switch kind := cause.Of(err); {
	case ctx.Err() != nil, errors.Is(err, pace.ErrTooLong), errors.Is(err, chrome.ErrUnavailable):
		return false
	case kind == cause.RateLimit:
		p.rateLimits++
		return p.rateLimits <= maxRateLimits
	case kind == cause.NotFound, kind == cause.Refused, kind == cause.Auth, kind == cause.Challenge:
		tries = triesIfRefused
	case !mayPass(kind):
		return false
	}
	p.failures++
	if p.failures >= tries {
		return false
	}
	pause := p.Pause
	for range p.failures - 1 {
		pause *= 3
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// mayPass reports whether a failure of this kind often lasts only a moment.
func mayPass(kind cause.Cause) bool {
	switch kind {
	case cause.Network, cause.Server, cause.Shape, cause.Proxy, cause.Browser:
		return true
	}
	return false
}

// Retry calls try until it works, runs out of tries, or fails in a way that is no accident.
func Retry[T any](ctx context.Context, try func() (T, error)) (T, error) {
	patience := Patience{Pause: DefaultPause}
	for {
		result, err := try()
		switch cause.Of(err) {
		case "", cause.NotFound, cause.Refused, cause.Auth, cause.Challenge:
			return result, err
		}
		if errors.Is(err, syscall.ECONNREFUSED) || !patience.Again(ctx, err) {
			return result, err
		}
	}
}
