package mend

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// maxAlternatives is how many selectors a field may need, for cards that differ in their markup.
const maxAlternatives = 4

// unions joins readings that are each right on some samples and blank on the others. It returns one union of selectors
// and one of places, where there are several to join.
func (b *bench) unions(s *subject, readings []reading) (unions []reading) {
	isNeverWrong := func(r reading) bool {
		for i, w := range s.stored {
			if w.isKnown && r.values[i] != "" && r.values[i] != w.text {
				return false
			}
		}
		return true
	}
	for _, joinable := range []func(*transform.Field) (joined *string, other string){
		func(f *transform.Field) (*string, string) { return &f.CSS, f.Place + f.Without },
		func(f *transform.Field) (*string, string) { return &f.Place, f.CSS },
	} {
		parts := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool {
			joined, other := joinable(&r.field)
			fitsByChance := selector.GoesByPosition(*joined) && agreement(r, s.stored) < 2
			return *joined == "" || other != "" || fitsByChance || !isNeverWrong(r)
		})
		chosen := cover(s, parts)
		if len(chosen) < 2 {
			continue
		}
		var alternatives []string
		for _, part := range chosen {
			text, _ := joinable(&part.field)
			alternatives = append(alternatives, *text)
		}
		field := chosen[0].field
		joined, _ := joinable(&field)
		*joined = strings.Join(alternatives, ", ")
		unions = append(unions, b.read(s, field))
	}
	return unions
}

// cover picks a few readings that give as many of the stored values as possible between them.
func cover(s *subject, readings []reading) (chosen []reading) {
	missing := slices.Clone(s.stored)
	for len(readings) > 0 && len(chosen) < maxAlternatives {
		best := slices.MaxFunc(readings, func(a, b reading) int { return agreement(a, missing) - agreement(b, missing) })
		if agreement(best, missing) == 0 {
			break
		}
		chosen = append(chosen, best)
		for i := range missing {
			if best.values[i] == missing[i].text {
				missing[i].text = ""
			}
		}
	}
	return chosen
}
