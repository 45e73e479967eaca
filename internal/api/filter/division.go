package filter

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Division is how a list that the site cuts off is to be read in parts. It is stored with the list's last step,
// so that a resumed run comes to the same parts.
type Division struct {
	Name     string   `json:"name"` // of the facet or the range
	Parts    []Part   `json:"parts"`
	Evidence Evidence `json:"evidence"`
	Lessons
}

// Evidence is what shows that a list's parts are subsets of it, and have not lost the user's own filter.
type Evidence string

// The kinds of evidence, from the strongest.
const (
	ByLanguage Evidence = "language" // the filter is one more condition in a search engine's query
	ByCounts   Evidence = "counts"   // the parts' totals add up to the list's
	ByOrder    Evidence = "order"    // the parts begin with the list's own records; see [Strays]
)

// Strays tells a part from a wider list. known says for each of the part's records whether the list has shown it.
// The records that a list has shown are its first, so in a part of that list they come first too. Strays counts the
// records that break this order.
func Strays(known []bool) (strays int) {
	unknown := 0
	for _, isKnown := range known {
		if isKnown {
			strays = unknown
		} else {
			unknown++
		}
	}
	return strays
}

// LiesApart reports whether a part has none of the records that the list has shown, although by its size it should
// have many. The list may leave such records out unless they are asked for, as a list of adverts does those that are
// sold. known is as for [Strays], and share is the part's share of the records of all parts.
func LiesApart(known []bool, share float64, shownByList int) bool {
	const minExpected = 10 // by chance, one such part in 20,000 has none
	return len(known) > 0 && !slices.Contains(known, true) && share*float64(shownByList) >= minExpected
}

// A Part is one of the narrower lists of a [Division].
type Part struct {
	Label   string          `json:"label"`
	Request message.Request `json:"request"`
	Count   int             `json:"count,omitempty"` // of its records, or 0 if the site states none, or only its cap
	// Facets are those by whose values the part has been narrowed. They cannot divide it any further.
	Facets []string `json:"facets,omitempty"`
}

// Lessons are what dividing a list has shown. They spare trials for its parts, and for the next run.
type Lessons struct {
	Cap    int      `json:"cap"`              // the most records that the site gives of one list
	Proved []string `json:"proved,omitempty"` // the ways that have narrowed the list
	Failed []string `json:"failed,omitempty"` // the ways that the site has refused or ignored
	// Parameters are what the page's controls have shown, if it came to using them.
	Parameters []Parameter `json:"parameters,omitempty"`
}
