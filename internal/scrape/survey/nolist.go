package survey

import (
	"errors"
	"net/http"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// NoListError says that a page shows no list.
type NoListError struct {
	Address, Card string
	Calls         []netcapture.Call // that the page made
	SaysEmpty     bool              // the page tells the reader that the list has no records
}

func (e *NoListError) Error() string {
	if e.Card != "" {
		return "nothing on " + e.Address + " matches the card " + e.Card
	}
	return "no list on " + e.Address
}

// IsNoList reports whether an error says that a page shows no list, whatever the cause.
func IsNoList(err error) bool {
	_, is := errors.AsType[*NoListError](err)
	return is || cause.Of(err) == cause.NoList
}

// NoList returns a [*NoListError] for a snapshot, with its cause and a hint. card is the selector that was looked for,
// or "". If a call that may have been meant to bring the list has failed, the error says so.
func NoList(snapshot *Snapshot, card string) error {
	if snapshot.Data != nil {
		return noListInData(snapshot.Data.Response)
	}
	shown := snapshot.AtRest
	if shown == nil && snapshot.Served != nil {
		shown = View{snapshot.Served}
	}
	saysEmpty := slices.ContainsFunc(shown, func(page *Page) bool { return pager.SaysEmpty(page.dom) })
	noList := &NoListError{message.PublicPage(snapshot.Address), card, snapshot.Calls, saysEmpty}
	advice := "check that the address shows the list in a browser; if it does, name the card in a profile, such as card: article.product"
	if card != "" {
		advice = "check that the address shows the list in a browser; if it does, correct the profile's card"
	}
	switch failure := snapshot.FailedCall(); {
	case failure == nil:
		return hint.Wrap(cause.NoList.Errorf("%w", noList), advice)
	case IsOutage(failure):
		return hint.Wrap(cause.Of(failure).Errorf("%w: a call of the page failed: %v", noList, failure), "the site may be down; try again later")
	default: // pages ask for things that a guest may not have, and do without
		return hint.Wrap(cause.NoList.Errorf("%w, and a call of the page failed: %v", noList, failure), advice)
	}
}

// IsOutage reports whether a call's failure is the site's trouble, and no answer that the page may have expected.
func IsOutage(failure error) bool {
	kind := cause.Of(failure)
	return kind == cause.Server || kind == cause.Network || kind == cause.RateLimit
}

// FailedCall returns the failure of a background call to the page's own site that no later call has made good, or nil.
// An outage comes before a refusal.
func (s *Snapshot) FailedCall() (failure error) {
	worked := map[string]bool{}
	for _, call := range slices.Backward(s.Calls) {
		if call.Kind != netcapture.XHR || message.Site(call.URL) != message.Site(s.Address) || worked[infer.Endpoint(call)] {
			continue
		}
		var problem error
		switch {
		case call.Status >= http.StatusBadRequest:
			problem = infer.Response(call).Err()
		case call.Failure != "" && call.Failure != abortedByPage:
			problem = cause.Network.Errorf("%s: %s", message.PublicPage(call.URL), call.Failure)
		default:
			worked[infer.Endpoint(call)] = true
		}
		if problem != nil && !IsOutage(failure) {
			failure = problem
		}
	}
	return failure
}

// abortedByPage is Chrome's word for a call that the page itself has given up.
const abortedByPage = "net::ERR_ABORTED"
