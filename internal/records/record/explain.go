package record

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Explain says why a scheme has its key, and why the other likely columns of the samples were passed over.
// The samples are in the given form. The scheme may come from [Choose], from a profile or from an earlier run.
func Explain(scheme Scheme, samples []string, form Form) clue.List {
	onCards := form == JSON && len(scheme.Bindings) > 0 && scheme.SameKeys(Choose(samples, form, scheme.Bindings, true))
	chosen := scheme.Form == form && (onCards || scheme.SameKeys(Choose(samples, form, scheme.Bindings, false)))
	names := strings.Join(scheme.Names(), ", ")
	if !chosen {
		return clue.List{{Name: "given", Text: "the key " + names + " comes from the profile, or from the site's stored records"}}
	}

	var clues, passedOver clue.List
	if scheme.Hashed {
		clues = append(clues, clue.Clue{Name: "hashed", Text: "no id or link tells the records apart, so the key is a hash of " + names})
	}
	for _, c := range scheme.candidates(columnsOf(samples)) {
		if !scheme.Hashed && slices.Equal(scheme.Key, []jsonpath.Path{c.path}) {
			c.reason.Text = c.name + " " + c.reason.Text + ", and " + c.spread()
			clues = append(clues, c.reason)
			continue
		}
		why := clue.Clue{Name: "outranked", Text: names + " is the likelier key"}
		if c.objection != nil {
			why = *c.objection
		} else if len(clues) == 0 || scheme.Hashed { // it ranks above the key, so only the cards can have ruled it out
			why = clue.Clue{Name: "not_on_cards", Text: "the cards do not show it"}
		}
		why.Text = c.name + " " + c.reason.Text + ", but " + why.Text
		passedOver = append(passedOver, why)
	}
	if scheme.NoQuery {
		clues = append(clues, clue.Clue{Name: "no_query", Text: "the links differ without their query, so the query is left out of the key"})
	}
	return append(clues, passedOver...)
}
