package discover

import (
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// This file checks that a plan begins at its list's beginning.

// withStartDoubt returns doubts with the one about the start if the address is in the middle of its list, and else without.
func (f *Finder) withStartDoubt(doubts []doubt.Doubt, midway bool) []doubt.Doubt {
	doubts = slices.DeleteFunc(slices.Clone(doubts), func(d doubt.Doubt) bool { return d.Cause == doubt.Start })
	if !midway || f.CountsPages {
		return doubts
	}
	return append(doubts, doubt.Doubt{Cause: doubt.Start,
		Text: "the address is in the middle of its list, and the records before it were not read; to get them too, give the address of the first page"})
}

// checkBeginning reports whether a start comes after the list's first batch because the address says so. If it does
// only because the page was scrolled past its first cards before they were seen, the error is an objection.
func (t *trial) checkBeginning(s start, calls []netcapture.Call) (midway bool, _ error) {
	counter, skips := skippingCounter(s)
	if !skips {
		return t.addressHoldsCursor(s.recipe), nil
	}
	askedForEarlier := slices.ContainsFunc(calls, func(call netcapture.Call) bool {
		request := infer.Request(call)
		if call.Number >= t.feed.Calls[0].Number || !s.recipe.Resembles(request) {
			return false
		}
		return int64(recipe.ParseCount(leaf.Index(leaf.Of(request))[counter.At].Value)) < counter.Start
	})
	if askedForEarlier || !mayHoldPosition(t.Visit.Address) {
		return false, objection{reason: "the page had moved past its first batches before their cards were seen", temporary: true}
	}
	return true, nil
}

// mayHoldPosition reports whether an address has a number or a query, which may tell its page where to begin.
func mayHoldPosition(address string) bool {
	return strings.ContainsAny(strings.TrimPrefix(address, message.Origin(address)), "0123456789?")
}

// skippingCounter returns the counter by which a start leaves out at least a batch, beyond what it takes from the page.
// Sites count pages and offsets from 0 or from 1.
func skippingCounter(s start) (_ recipe.Counter, skips bool) {
	size := int64(max(len(s.first), 1))
	fromPage := int64(len(s.cards) + len(s.records))
	counters := s.recipe.Counters
	// Beside an offset, a counter of pages may only number the calls.
	if at := slices.IndexFunc(counters, func(c recipe.Counter) bool { return c.By == recipe.ByOffset }); at >= 0 {
		return counters[at], counters[at].Start-fromPage >= max(size, 2)
	}
	pagesFromPage := (fromPage + size - 1) / size
	for _, c := range counters {
		if countsUp := c.By == recipe.ByPage && (c.Step == 0 || c.Step == 1); !countsUp || c.Start-pagesFromPage <= 1 {
			return recipe.Counter{}, false
		}
	}
	if len(counters) == 0 {
		return recipe.Counter{}, false
	}
	return counters[0], true
}

// minCursorLength keeps a cursor such as "0" from being found in any address.
const minCursorLength = 4

// addressHoldsCursor reports whether the recipe's first request goes on from a cursor that is in the list's address.
func (t *trial) addressHoldsCursor(r recipe.Recipe) bool {
	first, err := r.Ask(recipe.Position{}, nil)
	if err != nil {
		return false
	}
	leaves := leaf.Index(leaf.Of(first))
	return slices.ContainsFunc(r.Carried, func(carry recipe.Carry) bool {
		cursor := leaves[carry.At].Value
		inAddress := strings.Contains(t.Visit.Address, "="+cursor) || strings.Contains(t.Visit.Address, "="+url.QueryEscape(cursor))
		return carry.At != leaf.URL && len(cursor) >= minCursorLength && inAddress
	})
}
