package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

var errUnverified = errors.New("the session that has read the list could not be compared with a new one")

// VerifyLogin is for a list that has been replayed with tokens which hold a login or a search. When those lapse, a site
// may silently go on with the guest's list, or with the unfiltered one. The page shows no sign of that, since it gets
// new tokens. So the first batch, and those at the latest positions, must be the same with the old tokens and with new ones.
func (f *Finder) VerifyLogin(ctx context.Context, session *visit.Session, plan source.Plan, latest []source.Position) error {
	if !f.tokensMayLapse(session, plan) {
		return nil
	}
	replay := f.probe(session, plan)
	defer replay.Close()
	ask := func(at source.Position) (source.Batch, error) {
		return source.Retry(ctx, func() (source.Batch, error) { return replay.Next(ctx, at) })
	}
	// A batch can tell only if the old tokens still get it, and get the same one twice.
	withOld := map[source.Position]source.Batch{}
	for _, at := range slices.Compact(append([]source.Position{source.Start}, latest...)) {
		batch, err := ask(at)
		if err != nil {
			continue
		}
		if again, err := ask(at); err == nil && sameBatch(batch, again) {
			withOld[at] = batch
		}
	}
	if len(withOld) == 0 {
		return ctx.Err()
	}
	if _, err := replay.Renew(ctx); err != nil {
		return fmt.Errorf("%w: %w", errUnverified, err)
	}
	for at, old := range withOld {
		withNew, err := ask(at)
		if err != nil && at == source.Start { // a later position may be valid only with the old tokens
			return fmt.Errorf("%w: %w", errUnverified, err)
		}
		if err == nil && !sameBatch(old, withNew) {
			return hint.Wrap(cause.Auth.Errorf("%w: a new session gets other records than the one that has read the list", visit.ErrGuest),
				"the site's sessions last less long than a run; try "+hint.ModeBrowser+", where the page keeps its own")
		}
	}
	return nil
}

// tokensMayLapse reports whether the list depends on tokens whose loss the check of logged_in would not show.
func (f *Finder) tokensMayLapse(session *visit.Session, plan source.Plan) bool {
	if plan.Mode == source.Browser || plan.Recipe == nil || len(session.Tokens) == 0 {
		return false
	}
	onlyCookies := slices.Equal(plan.Recipe.Session, []string{cookieHeader}) // which the page has too
	return len(f.Visit.Steps) > 0 || f.Visit.LoggedIn != "" && !onlyCookies
}

// maxTotalDrift is the share by which a busy list's total may move between two looks.
const maxTotalDrift = 0.01

func sameBatch(a, b source.Batch) bool {
	lower, higher := min(a.Extent.Records, b.Extent.Records), max(a.Extent.Records, b.Extent.Records)
	if float64(higher-lower) > maxTotalDrift*float64(higher) {
		return false
	}
	bothEmpty := len(a.Records)+len(b.Records) == 0
	return bothEmpty || min(likeness(a.Records, b.Records), likeness(b.Records, a.Records)) == record.Same
}
