package mend

import (
	"fmt"
	"slices"
	"strings"
)

// doubtAbout says why the samples cannot show that the best candidate reads a field and not something else, or "".
func (b *bench) doubtAbout(s *subject, candidates []candidate) string {
	best, texts := candidates[0], s.storedTexts()
	switch {
	case len(b.known) < 2:
		return fmt.Sprintf("%s gives its stored value, but there is no other record to check that on", Describe(best.field))
	case !best.varied:
		return fmt.Sprintf("it has the same value on all %d records; %s gives that value, and so may a fixed text", best.agreed, Describe(best.field))
	case identifies(texts):
		return ""
	}
	for _, rival := range candidates[1:] {
		isAsGood := rival.group == best.group && rival.tally == best.tally && s.readsOtherPart(rival) == s.readsOtherPart(best)
		if isAsGood && best.readsApartFrom(rival.reading) {
			return fmt.Sprintf("%s and %s both give its stored values", Describe(best.field), Describe(rival.field))
		}
	}
	for _, other := range b.subjects {
		isReadAlike := sourceOf(other.Field) == sourceOf(s.Field)
		isApart := mostlyGives(other.own, other) && best.readsApartFrom(other.own)
		if !isReadAlike && !isApart && other.Attr == s.Attr && slices.Equal(other.stored, s.stored) {
			return fmt.Sprintf("its stored values equal those of %s, and only %s gives them", other.Name, Describe(best.field))
		}
	}
	return ""
}

// minTitleLength is the mean length from which texts are titles or the like, and not names, labels or figures.
const minTitleLength = 16

// identifies reports whether values are addresses or titles. A card that has such a value twice, as on its picture and
// in its heading, repeats one fact. Two equal prices or names may well be two facts.
func identifies(texts []string) bool {
	filled := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
	isLong := len(strings.Join(filled, "")) >= minTitleLength*len(filled)
	kind := commonKind(filled)
	return kind == address || kind == words && isLong
}
