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
	chooser, chosen := chooserOf(scheme, samples, form)
	names := strings.Join(scheme.Names(), ", ")
	if !chosen {
		return clue.List{{Name: "given", Text: "the key " + names + " comes from the profile, or from the site's stored records"}}
	}

	var clues, passedOver clue.List
	if scheme.Hashed {
		clues = append(clues, clue.Clue{Name: "hashed", Text: "no id or link tells the records apart, so the key is a hash of " + names})
	}
	for _, c := range chooser.candidates(scheme, chooser.columnsOf(samples)) {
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
	if scheme.Target != "" {
		clues = append(clues, clue.Clue{Name: "click_through", Text: "the links redirect, so the key is the address in their parameter " + scheme.Target})
	}
	usual := func(name string) bool { return slices.Contains(alwaysIgnored, name) }
	ignored := slices.Concat(slices.DeleteFunc(slices.Clone(scheme.Ignored), usual), scheme.Session)
	if ignored = slices.Compact(slices.Sorted(slices.Values(ignored))); len(ignored) > 0 {
		clues = append(clues, clue.Clue{Name: "ignored_parameters", Text: "the key leaves out these parameters of links: " + strings.Join(ignored, ", ")})
	}
	return append(clues, passedOver...)
}

// chooserOf returns a chooser that picks the scheme from the samples, if there is one.
func chooserOf(scheme Scheme, samples []string, form Form) (_ Chooser, found bool) {
	mayBeOnCards := form == JSON && len(scheme.Bindings) > 0
	for _, chooser := range []Chooser{{}, {SeveralLists: true}, {Version1: true}} {
		chooser.Evidence = scheme.Evidence
		picks := func(onCards bool) bool {
			return scheme.SameKeys(chooser.Choose(samples, form, scheme.Bindings, onCards))
		}
		if scheme.Form == form && (picks(false) || mayBeOnCards && picks(true)) {
			return chooser, true
		}
	}
	return Chooser{}, false
}
