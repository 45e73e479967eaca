package source

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A lookahead sends requests before their turn, and hands out their answers in the order in which they are asked for.
type lookahead struct {
	session *visit.Session
	depth   int // how many requests may be sent early
	pending []*pendingRequest
}

type pendingRequest struct {
	fingerprint string
	cancel      context.CancelFunc
	done        chan struct{}
	response    message.Response
	err         error
}

// send returns the answer to a request, and starts those that follow it.
func (l *lookahead) send(ctx context.Context, request message.Request, following []message.Request) (message.Response, error) {
	if len(l.pending) > 0 && l.pending[0].fingerprint != visit.Fingerprint(request) {
		// The guess was wrong, as after a short batch or a failure. Guess again only once a batch has come as expected.
		l.stop()
		following = nil
	}
	if len(l.pending)+len(following) == 0 {
		return l.session.Send(ctx, request)
	}
	for _, r := range append([]message.Request{request}, following...) {
		if !slices.ContainsFunc(l.pending, func(p *pendingRequest) bool { return p.fingerprint == visit.Fingerprint(r) }) {
			l.pending = append(l.pending, l.start(ctx, r))
		}
	}
	first := l.pending[0]
	l.pending = l.pending[1:]
	<-first.done
	return first.response, first.err
}

func (l *lookahead) start(ctx context.Context, request message.Request) *pendingRequest {
	ctx, cancel := context.WithCancel(ctx)
	p := &pendingRequest{fingerprint: visit.Fingerprint(request), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		defer cancel()
		p.response, p.err = l.session.Send(ctx, request)
	}()
	return p
}

// stop cancels the pending requests, and waits for them.
func (l *lookahead) stop() {
	for _, p := range l.pending {
		p.cancel()
		<-p.done
	}
	l.pending = nil
}
