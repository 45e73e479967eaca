// Package source brings a list's batches: by sending a recipe's requests ([Replay], for the modes http and api),
// or by moving the list on in Chrome ([Live], for the mode browser). Both work through a [visit.Session].
//
// A source reports what it saw, as its plan says to read it. Retrying and stopping are the job of package drain.
package source

import (
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Mode is the way in which a list is read.
type Mode string

// The modes, from the cheapest.
const (
	Auto    Mode = "auto"
	HTTP    Mode = "http"
	API     Mode = "api"
	Browser Mode = "browser"
)

// Settings is what a profile says about reading a list, whatever the plan.
type Settings struct {
	Rules      *transform.Rules
	Click      string // a selector for the control that moves the list on in the browser, or ""
	Link       string // a selector for the next link, or ""
	ScrollOnly bool   // nothing is to be clicked

	IgnoreTotal   bool   // the site's counts of records and pages are wrong
	TotalSelector string // where a page has its count of records, or "" if that is to be found
}

// Plan is all that discovery learned about a list. It holds no session, and is stored with the profile's credentials masked.
type Plan struct {
	Mode    Mode   `json:"mode"`
	Why     string `json:"why"`
	Address string `json:"address"` // of the list, or part of one, that it is for
	// Slots let the recipe serve other addresses.
	Slots []recipe.Slot `json:"slots,omitempty"`
	Frame Frame         `json:"frame,omitzero"`
	Empty bool          `json:"empty,omitempty"` // the page has shown that the list has no records
	// Recipe is replayed; in the browser it only reads the page's own answers, and without it the cards are read.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	// OtherQueries names the page's calls that resemble the recipe's, and that discovery found to be for something else.
	OtherQueries []string `json:"other_queries,omitempty"`
	// InPage is set if the recipe works only when the list's page sends it.
	InPage *visit.InPage `json:"in_page,omitempty"`
	Layout cards.Layout  `json:"layout,omitzero"` // of the cards in the browser
	Scheme record.Scheme `json:"scheme"`
	Images visit.Images  `json:"images,omitempty"` // the page draws its list only if it may load them
	// Doubts are those that discovery had about its choice. Every run that uses the plan reports them.
	Doubts []doubt.Doubt `json:"doubts,omitempty"`
	// SideList is set if the page's pager and total are about another of its lists, and this one is all there at once.
	SideList bool `json:"side_list,omitempty"`
	// PageTotal is the count of records that the page showed to discovery, where the API states none.
	// Like Head, it holds only for the run that found it.
	PageTotal int `json:"page_total,omitempty"`
	// Head is the records before the recipe's first batch, which only the page had.
	Head []record.Raw `json:"head,omitempty"`
	// HeadInScripts is set if those records are objects from the page's scripts, and not its cards.
	HeadInScripts bool `json:"head_in_scripts,omitempty"`
	// Recording is set if discovery has already read the cards of the whole list in the browser.
	Recording *Recording `json:"-"`
	// Samples tie the profile's fields on the card to the API's objects.
	Samples *transform.Samples `json:"samples,omitempty"`
	// Lookups get the names that the cards show for the codes in the API's objects.
	Lookups []recipe.Lookup `json:"lookups,omitempty"`
	// Join is set if the browser takes the cards though it can read the answers. It finds each card's object.
	Join *record.Scheme `json:"join,omitempty"`
	// Details is what has been found on the records' own pages, for a profile that names no fields for them.
	Details detailfields.Learned `json:"details,omitzero"`
	// Columns is what publishing has learned of the list's columns.
	Columns columns.State `json:"columns,omitzero"`
	// Forced says which of the profile's fields has kept the list from being read by its API, if one has.
	Forced string `json:"forced,omitempty"`
	// For stands for the profile that the plan was made under.
	For string `json:"for,omitempty"`
	// Credentials is the fingerprint of the credentials that the plan was made with, if the profile has any.
	Credentials string `json:"credentials,omitempty"`
	// InParts is set if the list is in tabs or sections, which only the browser can go through.
	InParts bool `json:"in_parts,omitempty"`
	// Direct is set if the list's address is an API's own, so that there is no page for a browser to read.
	Direct bool `json:"direct,omitempty"`
	// Unfollowed is why such an address seems to have more records than the recipe leads to, or "".
	Unfollowed string `json:"unfollowed,omitempty"`
	// Split is what a run has learned by reading the list in parts, because the site cuts it off.
	Split filter.Lessons `json:"split,omitzero"`
	// Whole is set if the first batch held the whole list.
	Whole bool `json:"whole,omitempty"`
	// Unproved is set if a mistake in the recipe would look like a list that ends with its first batch.
	Unproved bool `json:"unproved,omitempty"`
	// Provisional is set if the plan is true of the list only as it is today, and so must not serve another run.
	Provisional bool `json:"provisional,omitempty"`
}

// ReadsCards reports whether the plan makes its records of cards, and not of an API's objects.
func (p Plan) ReadsCards() bool {
	if p.Recipe == nil {
		return p.Mode == Browser
	}
	return p.Recipe.Cards != nil || p.Join != nil
}

// Reading is the way in which the plan finds the records in an answer, or nil if it reads no answers.
func (p Plan) Reading() *recipe.Reading {
	if p.Recipe == nil {
		return nil
	}
	return &p.Recipe.Reading
}

// CardLayout is the way in which the list's cards are read, in answers or else in the browser. It may be empty.
func (p Plan) CardLayout() cards.Layout {
	if p.Recipe != nil && p.Recipe.Cards != nil {
		return *p.Recipe.Cards
	}
	return p.Layout
}

// Convention returns what is known, before any record is read, of how the list writes prices and dates.
func (p Plan) Convention(rules *transform.Rules) value.Convention {
	return value.Convention{Stated: rules.Locale(), Page: value.PageLocale(p.CardLayout().Language, dom.Blank(p.Address).Address.Hostname())}
}

// Card is the selector for the list's cards, or "".
func (p Plan) Card() string { return p.CardLayout().Card }

// Move returns the plan for another list of the same kind, if it knows what differs between the two.
func (p Plan) Move(address string) (Plan, bool) {
	from, movable := p.Address, true
	sameShape := message.Origin(from) == message.Origin(address) && strings.Count(message.Public(from), "/") == strings.Count(message.Public(address), "/")
	p.Address, p.PageTotal, p.Split = address, 0, filter.Lessons{}
	switch {
	case p.Mode == Browser: // its recipe only tells the list's calls from others, which a query does not confuse
		movable = sameShape && (p.Recipe == nil || message.Public(from) == message.Public(address))
	case len(p.Slots) > 0:
		var moved recipe.Recipe
		moved, movable = p.Recipe.Retarget(p.Slots, from, address)
		p.Recipe = &moved
	case p.Recipe != nil && p.Recipe.TurnsPages() && p.Recipe.URL == from && sameShape:
		p.Recipe = new(p.Recipe.Clone())
		p.Recipe.URL = address
	default:
		movable = false
	}
	return p, movable
}

// GuessesOffset reports whether the plan counts records in a parameter that no page was seen to use so.
func (p Plan) GuessesOffset() bool {
	return p.Direct && len(p.Recipe.Counters) > 0 && p.Recipe.Counters[0].By == recipe.ByOffset
}
