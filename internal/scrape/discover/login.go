package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

var errUnchecked = errors.New("the session that has read the list could not be compared with a new one")

// CheckSession is for a list that has been replayed with a session which holds a login or a search. When that lapses,
// a site may go on with the guest's list, or the whole one, while the page, which gets a new session, shows no sign.
// So the first batch, and those at the late positions, must be the same with the session that has read them and with a new one.
func (f *Finder) CheckSession(ctx context.Context, plan source.Plan, late []source.Position) error {
	if plan.Mode == source.Browser || plan.Recipe == nil || len(f.Visit.Session) == 0 ||
		len(f.Visit.Steps) == 0 && (f.Visit.LoggedIn == "" || slices.Equal(plan.Recipe.Session, []string{"header.Cookie"})) {
		return nil
	}
	replay := f.Replay(plan, 1)
	defer replay.Close()
	ask := func(at source.Position) (source.Batch, error) {
		return source.Retry(ctx, func() (source.Batch, error) { return replay.Next(ctx, at) })
	}
	// A batch that is refused is none of another list, and one that is never the same twice shows nothing.
	before := map[source.Position]source.Batch{}
	for _, at := range slices.Compact(append([]source.Position{source.Start}, late...)) {
		batch, err := ask(at)
		if err != nil {
			continue
		}
		if again, err := ask(at); err == nil && same(batch, again) {
			before[at] = batch
		}
	}
	if len(before) == 0 {
		return ctx.Err()
	}
	if _, err := replay.Renew(ctx); err != nil {
		return fmt.Errorf("%w: %w", errUnchecked, err)
	}
	for at, was := range before {
		is, err := ask(at)
		if err != nil && at == source.Start { // a later position may belong to the old session
			return fmt.Errorf("%w: %w", errUnchecked, err)
		} else if err == nil && !same(was, is) {
			return hint.Wrap(cause.Auth.Errorf("%w: a new session gets other records than the one that has read the list", source.ErrGuest),
				"the site's sessions last less long than a run; try --mode browser, where the page keeps its own")
		}
	}
	return nil
}

// same allows for a busy list, which moves on a little between two looks.
func same(a, b source.Batch) bool {
	totals := 100*min(a.Extent.Records, b.Extent.Records) >= 99*max(a.Extent.Records, b.Extent.Records)
	return totals && (len(a.Records)+len(b.Records) == 0 || min(share(a.Records, b.Records), share(b.Records, a.Records)) >= 0.9)
}
