package discover

import (
	"context"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// This file is for an API whose own address does not bring the first batch of its pagination. The search for a way
// then starts again from a request that does.

// A restart is a better first request than the address, with its answer.
type restart struct {
	survey.Data
	hasLargerLimit bool
	signOfMore     string // why that answer cannot be the whole list, or ""
}

func newRestart(r recipe.Recipe, got answer) *restart {
	request, _ := r.Ask(got.at, nil) // it has been sent, so this cannot fail
	return &restart{Data: survey.Data{Request: request, Response: got.response}}
}

// trySmallerPages is for a counter whose second page is only a part of the address's own batch. That batch may be
// the whole list, or only longer than a page. The page that would hold the record after it tells which.
func (s *waySearch) trySmallerPages(ctx context.Context, r recipe.Recipe, second []string) error {
	firstIDs, _ := s.identify(s.first)
	secondIDs, _ := s.identify(second)
	offset, size, counter := slices.Index(firstIDs, secondIDs[0]), len(second), r.Counters[0]
	if offset <= 0 {
		return nil
	}
	firstPage := counter.Start + 1 - int64(offset/size)
	beyond, err := s.askCounter(ctx, r, firstPage+int64(len(s.first)/size))
	if err != nil || !s.hasNew(beyond.Records) {
		return unlessRefused(err)
	}
	s.strayed = counter.At
	atStart, err := s.askCounter(ctx, r, firstPage)
	if ids, _ := s.identify(atStart.Records); len(ids) > 0 && ids[0] == firstIDs[0] {
		s.restart = newRestart(startingAt(r, firstPage), atStart)
		s.restart.signOfMore = fmt.Sprintf("%s brings other records", counter.At)
	}
	return unlessRefused(err)
}

// tryLargerLimits looks for a limit that brings the first batch and more.
func (s *waySearch) tryLargerLimits(ctx context.Context) error {
	for _, r := range s.direct.LargerRequests() {
		got, err := s.ask(ctx, r, recipe.Position{})
		if err = unlessRefused(err); err != nil {
			return err
		}
		if len(got.Records) > len(s.first) && s.isFirst(got.Records[:len(s.first)]) {
			s.restart = newRestart(r, got)
			s.restart.hasLargerLimit = true
			return nil
		}
	}
	return nil
}

// hasNew reports whether any of the records is not in the first batch.
func (s *waySearch) hasNew(records []string) bool {
	firstIDs, _ := s.identify(s.first)
	ids, _ := s.identify(records)
	for _, id := range ids {
		if !slices.Contains(firstIDs, id) {
			return true
		}
	}
	return false
}

// signOfMoreAfter returns why the answer that a search has started again from may not be the whole list, or "".
func (s *waySearch) signOfMoreAfter(from *restart) string {
	if from.hasLargerLimit && s.direct.MayBeCapped() {
		return fmt.Sprintf("a larger limit brings %d records, which may be the most that it sends", len(s.first))
	}
	return from.signOfMore
}
