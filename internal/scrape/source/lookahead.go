package source

import (
	"context"
	"runtime"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A lookahead sends requests before their turn, and hands out their answers in the order in which they are asked for.
type lookahead struct {
	sender  visit.Sender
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
		return l.sender.Send(ctx, request)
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
		p.response, p.err = l.sender.Send(ctx, request)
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

// minBatchesToSendEarly keeps early requests to long lists, where they save time that can be felt. A list that ends in
// spite of its promise then costs the site one needless request among many.
const minBatchesToSendEarly = 50

// sendNextEarly sends the request that an answer has promised a batch for, so that the site works on that request while
// the answer's records are made and checked. The answer is in, so there is still only one request under way.
func (r *Replay) sendNextEarly(ctx context.Context, at recipe.Position, read recipe.Batch) {
	isPromised := read.Next != nil && !read.Final && (read.Claim == recipe.Cursor || read.Claim == recipe.More)
	isSound := len(read.Records) > 0 && read.Hints.Failed == 0 // otherwise the same batch is asked for again
	isLongList := r.ReadsToEnd && at.Batch >= minBatchesToSendEarly
	// A postback is built from the whole answer, and a token that each answer replaces would be lost with a dropped answer.
	keepsState := r.recipe.Postback != nil || len(r.recipe.Refreshed) > 0
	if !isPromised || !isSound || !isLongList || keepsState || len(r.ahead.pending) > 0 {
		return
	}
	if request, err := r.recipe.Ask(*read.Next, r.session.Tokens); err == nil { // an error comes again in the request's turn
		r.ahead.pending = append(r.ahead.pending, r.ahead.start(ctx, request))
		runtime.Gosched() // if no processor is idle, the request would wait for the very work that it is to overlap
	}
}
