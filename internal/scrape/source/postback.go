package source

import (
	"context"
	"net/http"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// postbackState is what a [Replay] of postbacks keeps between batches. A form's hidden fields belong to the session,
// so they stay here, and a stored position has only the number of its batch.
type postbackState struct {
	latest        recipe.Position // of the latest batch that came
	latestRecords []string
	next          *recipe.Form // that leads on from there
	firstRecords  []string
	hasLeftFirst  bool // a page with other records than the first has come
	// postedNext is set once next has been posted without bringing a batch. The server may have turned the page even so.
	postedNext bool
	wasTurned  bool // the server has shown that it keeps the position, so the pass cannot go on
}

const firstPageMark = "first page"

// nextPostback is [Replay.Next] for a recipe of postbacks.
func (r *Replay) nextPostback(ctx context.Context, at recipe.Position) (Batch, error) {
	state := &r.postbacks
	switch at.Batch {
	case 0:
		if state.latest.Batch > 0 { // a server that keeps the page number in its session would go on from there
			r.session.Restart(nil)
		}
		*state = postbackState{}
	case state.latest.Batch:
		at.Form = state.latest.Form
	case state.latest.Batch + 1:
		if err := r.checkPageNotTurned(ctx); err != nil {
			return Batch{}, err
		}
		at.Form = state.next
	}
	batch, read, err := r.fetch(ctx, at)
	if err != nil {
		state.postedNext = state.postedNext || cause.Of(err) != cause.RateLimit
		return Batch{}, asRefusedState(err, r.latestResponse)
	}
	// A server that has lost the session may answer with the first page. The loop notices that by a mark that comes twice.
	switch {
	case at.Batch == 0:
		batch.Mark, state.firstRecords = firstPageMark, read.Records
	case !slices.Equal(read.Records, state.firstRecords):
		state.hasLeftFirst = true
	case state.hasLeftFirst:
		batch.Mark = firstPageMark
	}
	state.remember(at, read)
	return batch, nil
}

func (s *postbackState) remember(at recipe.Position, read recipe.Batch) {
	s.latest, s.latestRecords, s.next, s.postedNext = at, read.Records, nil, false
	if read.Next != nil {
		s.next = read.Next.Form
	}
}

// checkPageNotTurned makes it safe to post "Next" once more. If the server keeps the position, and has acted on the
// request that failed, a second one would skip a page. Such a server does not give the previous page again either.
func (r *Replay) checkPageNotTurned(ctx context.Context) error {
	state := &r.postbacks
	if !state.postedNext || state.next == nil || state.next.IsNumbered {
		return nil
	}
	errTurned := cause.Shape.Errorf("%s has turned the page for a request that failed", message.Public(r.recipe.URL))
	if state.wasTurned {
		return errTurned
	}
	_, again, err := r.fetch(ctx, state.latest)
	if err != nil {
		return asRefusedState(err, r.latestResponse)
	}
	if record.Compare(state.latestRecords, again.Records) == record.Different {
		state.wasTurned = true
		return errTurned
	}
	state.remember(state.latest, again)
	return nil
}

// asRefusedState blames the form for a status 500, which is how WebForms and Faces answer a state that has expired.
// The loop then begins anew, where it would give up on a server that is down.
func asRefusedState(err error, response message.Response) error {
	if cause.Of(err) == cause.Server && response.Status == http.StatusInternalServerError {
		return cause.Shape.Errorf("%s", err.Error())
	}
	return err
}
