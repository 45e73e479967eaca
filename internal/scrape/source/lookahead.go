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
	depth   int
	flights []*flight
}

type flight struct {
	key      string
	cancel   context.CancelFunc
	landed   chan struct{}
	response message.Response
	err      error
}

// send returns the answer to a request, and starts those that follow it.
func (l *lookahead) send(ctx context.Context, request message.Request, following []message.Request) (message.Response, error) {
	if len(l.flights) > 0 && l.flights[0].key != visit.Fingerprint(request) {
		// The guess was wrong, as after a short batch or a failure. Guess again only once a batch has come as expected.
		l.stop()
		following = nil
	}
	if len(l.flights)+len(following) == 0 {
		return l.session.Send(ctx, request)
	}
	for _, r := range append([]message.Request{request}, following...) {
		if !slices.ContainsFunc(l.flights, func(f *flight) bool { return f.key == visit.Fingerprint(r) }) {
			l.flights = append(l.flights, l.launch(ctx, r))
		}
	}
	first := l.flights[0]
	l.flights = l.flights[1:]
	<-first.landed
	return first.response, first.err
}

func (l *lookahead) launch(ctx context.Context, request message.Request) *flight {
	ctx, cancel := context.WithCancel(ctx)
	f := &flight{key: visit.Fingerprint(request), cancel: cancel, landed: make(chan struct{})}
	go func() {
		defer close(f.landed)
		defer cancel()
		f.response, f.err = l.session.Send(ctx, request)
	}()
	return f
}

func (l *lookahead) stop() {
	for _, f := range l.flights {
		f.cancel()
		<-f.landed
	}
	l.flights = nil
}
