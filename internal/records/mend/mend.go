// Package mend finds new selectors for a profile after a site's redesign, from the values that earlier runs have
// stored. It sends and stores nothing.
//
// Start with [NewIndex], and give the index today's pages:
//
//  1. [Index.Locate] finds the cards that show stored records (locate.go, index.go).
//  2. [Index.Cards] tries each field on those cards. For a field that no longer gives the stored values, it proposes
//     other selectors (propose.go), compares what each gives with those values (evidence.go), and takes one only if
//     the values leave no doubt (decide.go, doubts.go). [Index.Objects] and [Index.Details] do the same for an API's objects
//     and for the records' own pages.
//  3. [NextLink] finds a selector for the link from each page to the next (more.go).
package mend

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Status is what has been found out about a selector.
type Status int

// The statuses.
const (
	Intact    Status = iota // it reads what it did
	Mended                  // it does not, and another one does
	Unmended                // it does not, and no other one is sure to
	Unchecked               // nothing shows either way, as for a badge that none of these records has had
)

// A Finding is the result for one field.
type Finding struct {
	Field  transform.Field // as it is to be written; the same as before unless it is mended
	Status Status
	Why    string // for people; may be empty if the field is intact
	// Examples are a few of the values that Field gives today or, if it is unmended, of the stored ones that it should give.
	Examples []string
}

// A Sample is a card, an API's object or a detail page, with the stored record that it shows.
type Sample struct {
	Raw   record.Raw
	Known *Known // nil if no run has stored the record
}

// Cards checks the fields that are read from the cards of a list. It also counts the cards that seem to be no records.
func (x *Index) Cards(list List) (findings []Finding, hollow int) {
	fields := slices.DeleteFunc(slices.Clone(x.spec.Fields), func(f transform.Field) bool { return f.JSON != "" })
	headings := x.headingsFor(list, fields)
	layout, samples := list.read(slices.Concat(x.rules.SelectorsAbove(), headings))
	b := x.newBench(samples, fields, layout, headings)
	findings = b.findings()
	return findings, b.countHollow(findings)
}

// Objects checks the fields that are paths in an API's objects.
func (x *Index) Objects(samples []Sample) []Finding {
	fields := slices.DeleteFunc(slices.Clone(x.spec.Fields), func(f transform.Field) bool { return f.JSON == "" })
	return x.newBench(samples, fields, cards.Layout{}, nil).findings()
}

// Details checks the fields of the records' own pages.
func (x *Index) Details(pages []Sample) []Finding {
	return x.newBench(pages, x.spec.Detail, cards.Layout{}, nil).findings()
}
