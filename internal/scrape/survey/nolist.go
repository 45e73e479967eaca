package survey

import (
	"slices"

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

// NoList returns a [*NoListError] for a snapshot, with its cause and a hint. card is the selector that was looked for, or "".
func NoList(snapshot *Snapshot, card string) error {
	shown := snapshot.AtRest
	if shown == nil && snapshot.Served != nil {
		shown = View{snapshot.Served}
	}
	saysEmpty := slices.ContainsFunc(shown, func(page *Page) bool { return pager.SaysEmpty(page.dom) })
	advice := "name the card in a profile, such as card: article.product"
	if card != "" {
		advice = "correct the profile's card"
	}
	return hint.Wrap(cause.NoList.Errorf("%w", &NoListError{message.Public(snapshot.Address), card, snapshot.Calls, saysEmpty}),
		"check that the address shows the list in a browser; if it does, "+advice)
}
