package mend

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/selector"
)

func (s *subject) unmended(format string, args ...any) Finding {
	return Finding{Field: s.Field, Status: Unmended, Why: fmt.Sprintf(format, args...)}
}

// A candidate is a reading that gives some of a field's stored values.
type candidate struct {
	reading
	tally
	group int // see [bench.proposals]
}

// decide returns the finding for one field, and what the field in it reads.
func (b *bench) decide(s *subject) (Finding, reading) {
	intact := Finding{Field: s.Field}
	switch own := b.tallyOf(s, s.own, make([]bool, len(s.stored))); {
	case len(s.examples()) == 0 && s.own.isBlank():
		return Finding{Field: s.Field, Status: Unchecked, Why: "it finds nothing, and none of the stored records that were found has a value for it"}, s.own
	case len(s.examples()) == 0 && b.ownerOfValues(s) != nil:
		return s.unmended("it gives the values of %s, and has no stored ones to go by", b.ownerOfValues(s).Name), s.own
	case len(s.examples()) == 0 || own.mismatches() == 0:
		return intact, s.own
	}
	candidates, own := b.candidatesFor(s)
	if mostlyGives(s.own, s) { // another element with the stored values is then a copy that has missed a change
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.readsApartFrom(s.own) })
	}
	hasBetter := len(candidates) > 0 && candidates[0].isSure() && candidates[0].mismatches() < own.mismatches()
	if hasBetter && (own.missed > 0 || !b.mayHaveChanged(s)) {
		best := candidates[0]
		if doubt := b.doubtAbout(s, candidates); doubt != "" {
			return s.unmended("cannot tell: %s", doubt), s.own
		}
		why := fmt.Sprintf("gives the stored value on %d of %d records", best.agreed, len(s.examples()))
		return Finding{Field: best.field, Status: Mended, Why: why}, best.reading
	}
	return b.withoutCure(s, own, candidates), s.own
}

// mayHaveChanged reports whether the site may just have changed a field's values. The stored ones may then be on the
// card as last week's rank, or as the price before a sale.
func (b *bench) mayHaveChanged(s *subject) bool {
	return b.stillReadsFigures(s) && b.ownerOfValues(s) == nil
}

// stillReadsFigures reports whether a field's own selector names an element that has figures like the stored ones.
// A position names nothing: in a table of figures, it finds some whichever column has moved there.
func (b *bench) stillReadsFigures(s *subject) bool {
	return s.kind.isFigure() && b.readsLikeStored(s) && !selector.GoesByPosition(s.CSS+s.Place)
}

// readsLikeStored reports whether the field's own selector gives values of the stored kind, where it gave values before.
func (b *bench) readsLikeStored(s *subject) bool {
	filled := 0
	for _, i := range s.examples() {
		filled += min(len(s.own.values[i]), 1)
	}
	return 2*filled > len(s.examples()) && commonKind(s.own.values) == s.kind
}

// ownerOfValues returns the other field whose stored values a field's own selector gives today, or nil.
func (b *bench) ownerOfValues(s *subject) *subject {
	for _, other := range b.subjects {
		if other != s && mostlyGives(s.own, other) && agreement(s.own, other.stored) > agreement(s.own, s.stored) {
			return other
		}
	}
	return nil
}

const allDiffer = "most of its values differ from the stored ones, which are nowhere to be found; the site may have changed them"

// withoutCure returns the finding for a field that does not give all its stored values, and gets no new selector.
func (b *bench) withoutCure(s *subject, own tally, candidates []candidate) Finding {
	owner := b.ownerOfValues(s)
	isElsewhere := len(candidates) > 0 && mostlyGives(candidates[0].reading, s)
	switch {
	case mostlyGives(s.own, s) && own.missed > 0:
		return s.unmended("it finds nothing on %d records that still show their stored value, and no selector fits them all", own.missed)
	case mostlyGives(s.own, s) && own.misread*minAgreedPerChange <= own.agreed:
		return Finding{Field: s.Field}
	case isElsewhere && candidates[0].isSure():
		return s.unmended("cannot tell: it gives other values than the stored ones, which %s gives; the site may have changed them", Describe(candidates[0].field))
	case isElsewhere:
		best := candidates[0]
		return s.unmended("the nearest selector, %s, gives the stored value on %d records, and not on %d", Describe(best.field), best.agreed, best.mismatches())
	case owner != nil:
		return s.unmended("it gives the values of %s, and its own are nowhere to be found", owner.Name)
	case b.stillReadsFigures(s):
		return Finding{Field: s.Field, Status: Intact, Why: allDiffer}
	case b.readsLikeStored(s):
		return Finding{Field: s.Field, Status: Unchecked, Why: allDiffer}
	}
	return s.unmended("no selector gives its stored values")
}

// candidatesFor returns the ways to write a field that give some of its stored values, the best first,
// and the tally of its own selector.
func (b *bench) candidatesFor(s *subject) (candidates []candidate, own tally) {
	groups := b.proposals(s)
	stillShown := b.stillShown(s, slices.Concat(groups...))
	for group, readings := range groups {
		for _, r := range slices.Concat(readings, b.unions(s, readings)) {
			if t := b.tallyOf(s, r, stillShown); t.agreed > 0 {
				candidates = append(candidates, candidate{r, t, group})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.misread-b.misread, a.changed-b.changed, s.readsOtherPart(a)-s.readsOtherPart(b), a.byPosition()-b.byPosition())
	})
	return candidates, b.tallyOf(s, s.own, stillShown)
}

// readsOtherPart is 1 for a candidate that reads another part of its element than the field did, such as an image's alt
// in place of a text, and else 0.
func (s *subject) readsOtherPart(c candidate) int {
	partOf := placeAttribute.FindString
	if partOf(s.Place) != partOf(c.field.Place) && s.Place != "" && c.field.Place != "" {
		return 1
	}
	return 0
}

var placeAttribute = regexp.MustCompile(`@\w+`)

// byPosition is 1 for a selector that counts siblings, and else 0. Of selectors that give the same values, such a one
// comes last: it finds another element on a card that has an optional one before it.
func (c candidate) byPosition() int {
	if selector.GoesByPosition(c.field.CSS + c.field.Place) {
		return 1
	}
	return 0
}

// minAgreedPerChange is how many records must keep their value for each that has changed it.
const minAgreedPerChange = 2

// isSure reports whether every sample speaks for a reading, or can be put down to a change on the site.
func (t tally) isSure() bool {
	fewChanged := t.varied && t.agreed > minAgreedPerChange && t.agreed >= minAgreedPerChange*t.changed
	return t.misread == 0 && (t.changed == 0 || fewChanged)
}
