package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

const cookieHeader = "header.Cookie"

// A sessionSearch asks for one batch again and again, with fewer and fewer of the browser's opaque headers.
type sessionSearch struct {
	*trial
	recipe recipe.Recipe
	at     recipe.Position
	want   []string // the records that the browser got there

	// The site may replace a cookie with each answer, so all tries with cookies share one jar.
	withCookies *visit.Session
	refusal     error // why the site turned down the latest try, or nil
}

// findSession proves that the feed can be replayed, and leaves the trial with the least session that this takes.
// The request is built from the latest call, and asks for an earlier batch. Repeating a recorded request would prove
// nothing, because a signed one passes too.
func (t *trial) findSession(ctx context.Context) error {
	s := &sessionSearch{trial: t, withCookies: t.session}
	s.recipe, s.at, s.want = t.earlierBatch()
	opaque := t.feed.SuspectHeaders

	// Under a login or a search, no header is left out: a guest may get the same batch, and yet another list.
	if len(opaque) > 0 && (t.Visit.HasLogin() || len(t.Visit.Steps) > 0) {
		all := opaque
		if len(t.Visit.Login.Cookies) > 0 && len(t.Visit.Steps) == 0 {
			all = without(opaque, cookieHeader) // the cookies that matter are the login's, which every request has anyway
		}
		if agreed, err := s.try(ctx, all); err != nil || agreed == sameValues {
			return err
		}
	}
	withNone, err := s.try(ctx, nil)
	if err != nil || withNone == sameValues {
		return err
	}
	withAll := otherRecords
	if len(opaque) > 0 {
		if withAll, err = s.try(ctx, opaque); err != nil {
			return err
		}
	}
	switch {
	case max(withNone, withAll) == otherRecords:
		return s.objection()
	case withAll <= withNone:
		s.use(nil)
		return nil
	}
	return s.dropNeedless(ctx, withAll)
}

// dropNeedless leaves out each opaque header without which the batch agrees just as well.
func (s *sessionSearch) dropNeedless(ctx context.Context, withAll agreement) error {
	needed := s.feed.SuspectHeaders
	for _, header := range s.feed.SuspectHeaders {
		if len(needed) == 1 { // none at all has been tried
			break
		}
		agreed, err := s.try(ctx, without(needed, header))
		if err != nil {
			return err
		}
		if agreed >= withAll {
			needed = without(needed, header)
		}
	}
	s.use(needed)
	return nil
}

func (s *sessionSearch) use(headers []string) {
	s.headers, s.session = headers, s.withCookies
	if s.page == nil && !slices.Contains(headers, cookieHeader) { // a page keeps its own cookies
		s.session = s.withCookies.WithoutCookies()
	}
}

func (s *sessionSearch) try(ctx context.Context, headers []string) (agreement, error) {
	s.use(headers)
	got, err := s.send(ctx, s.recipe, s.at)
	s.refusal = nil // that a try without the token was refused does not explain why one with it failed
	if turnedDown(err) {
		s.refusal = err
		return otherRecords, nil
	}
	if err != nil {
		return otherRecords, err
	}
	// The same batch has come twice, which shows what in a record changes with each request.
	s.addEvidence(record.CompareLoads(s.want, got.Records))
	s.keys, err = s.schemeOfFound(s.feed.Records(), s.feed.Form, s.feed.Bindings, anyKey)
	agreed := s.compare(got.Records, s.want)
	if s.page != nil && agreed != sameValues { // a wrapper may have put a default in place of a header that chooses the currency
		agreed = otherRecords
	}
	return agreed, err
}

func (s *sessionSearch) objection() error {
	problem := cmp.Or(s.refusal, errors.New("it brought other records"))
	if len(s.feed.Unexplained) > 0 {
		problem = fmt.Errorf("%w; nothing explains %s", problem, strings.Join(s.feed.Unexplained, ", "))
	}
	return objection{reason: "a replay for an earlier batch failed: " + problem.Error(), ofSender: true}
}

func without(headers []string, header string) []string {
	return slices.DeleteFunc(slices.Clone(headers), func(other string) bool { return other == header })
}

// earlierBatch returns the way to ask for the last batch but one that had records, and those records.
func (t *trial) earlierBatch() (r recipe.Recipe, at recipe.Position, records []string) {
	feed := t.feed
	last := len(feed.Calls) - 1
	if feed.Anchor == last && last > 0 && len(feed.Rewinds) > 0 { // the recipe starts at the latest call, so only a rewind goes back
		return feed.Rewinds[0], at, feed.Calls[0].Answer.Records
	}
	if position, isKnown := feed.PositionOf(max(last-1, 0)); isKnown {
		records = feed.Calls[max(last-1, 0)].Answer.Records
		return feed.Recipe, position, records[:min(len(records), feed.Recipe.Size.Value)]
	}
	records = feed.Calls[feed.Anchor].Answer.Records
	position := at
	for _, call := range feed.Calls[feed.Anchor:max(last, feed.Anchor)] {
		if len(call.Answer.Records) > 0 {
			at, records = position, call.Answer.Records
		}
		batch, err := feed.Recipe.Read(position, call.Answer.Response)
		if err != nil || batch.Next == nil {
			break
		}
		position = *batch.Next
	}
	return feed.Recipe, at, records
}
