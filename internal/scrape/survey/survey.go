// Package survey works out which lists a page has, and which of them the user wants.
//
// Start with [Propose], which turns a [Snapshot] into candidates with their clues, and then [Choose], which is the
// only place that picks one. The package sends nothing and needs no browser: package discover takes the snapshot,
// and proves the way to read the chosen list.
package survey

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/cards"
)

// Survey is all the lists of a page, likeliest first.
type Survey []Candidate

// Candidate is one list on a page.
type Candidate struct {
	Number int    // its place in the survey, from 1, as --list takes it
	Card   string // the selector for its cards; "" if its records are JSON in a script element or in an API's answer
	Count  int    // how many records the page shows at first
	Page   *Page  // the served page, or the frame in Chrome, that shows it; nil for a list in an API's answer
	Clues  clue.List
	// Clear is set if it is plainly a list of records. Any other may be a menu on a page whose list is yet to load.
	Clear bool
	// Watched is what moving the list on in Chrome has shown. It is nil for all lists but the one that was moved.
	Watched *Watched

	weak       bool // it is doubtful even if the page has no other list
	list       cards.List
	next       *Page          // where the served page's next link leads, if that is known
	scriptData recipe.Reading // where the records are, if Card is ""
	firstJSON  string         // and the first of them
}

// Score is the sum of the candidate's clues.
func (c Candidate) Score() float64 { return c.Clues.Score() }

// scoreAtRest is the score that the candidate would have if it had not grown.
func (c Candidate) scoreAtRest() float64 {
	if c.has(clueGrows) {
		return c.Score() - weightGrows
	}
	return c.Score()
}

func (c Candidate) has(name string) bool {
	return slices.ContainsFunc(c.Clues, func(c clue.Clue) bool { return c.Name == name })
}

// IsFed reports whether a call of the page was seen to hold the list's records.
func (c Candidate) IsFed() bool { return c.has(clueFed) }

// Cards returns the elements that the page shows at first.
func (c Candidate) Cards() []*html.Node { return c.list.Cards }

// sampleCards is how many cards it takes to tell a list's fields from its labels, well enough for a sample.
const sampleCards = 20

// firstRecords returns the fields of the first few cards, each as a JSON object.
func (c Candidate) firstRecords() (records []string, layout cards.Layout) {
	few := c.list
	few.Cards = few.Cards[:min(len(few.Cards), sampleCards)]
	layout = few.Layout()
	assembled, _ := layout.AssembleAll(few.Cards, nil)
	for _, card := range assembled {
		if fields := layout.Read(c.Page.dom, card); fields != "" {
			records = append(records, fields)
		}
	}
	return records, layout
}

// Sample returns the list's first record as a JSON object.
func (c Candidate) Sample() string {
	if c.Card == "" {
		return c.firstJSON
	}
	if records, _ := c.firstRecords(); len(records) > 0 {
		return records[0]
	}
	return "{}"
}

// overlaps reports whether any of the candidate's records is, holds or lies in one of the others.
func (c Candidate) overlaps(others []*html.Node) bool {
	own := slices.Concat(c.list.Cards, c.list.Rest)
	return anyWithin(own, others) || anyWithin(others, own)
}

func anyWithin(inner, outer []*html.Node) bool {
	isOuter := make(map[*html.Node]bool, len(outer))
	for _, n := range outer {
		isOuter[n] = true
	}
	for _, n := range inner {
		for ; n != nil; n = n.Parent {
			if isOuter[n] {
				return true
			}
		}
	}
	return false
}
