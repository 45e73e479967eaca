// Package transform turns raw records into typed and checked ones, by the fields of a profile, and says when too
// much is wrong with a list. Start with [Compile], and take a [Reader] for each plan. It sends and stores nothing.
package transform

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Spec is what a profile says about its records.
type Spec struct {
	Locale         string
	Fields, Detail []Field
	Key            []string
}

// Rules are a site's fields, ready to be read. The zero value has none, and leaves records as they were found.
type Rules struct {
	spec         Spec
	list, detail []*rule
	locale       value.Locale
	key          []string     // the profile's key, if it is made of the list's fields
	layout       cards.Layout // the places that the fields name

	mu       sync.Mutex // guards formulas and columns
	formulas map[*Samples]map[*rule]*bind.Formula
	columns  map[*Samples]cardColumns
}

// Compile returns the rules for a spec.
func Compile(spec Spec) (*Rules, error) {
	locale, err := value.ParseLocale(spec.Locale)
	if err != nil {
		return nil, err
	}
	var all []*rule
	for _, field := range slices.Concat(spec.Fields, spec.Detail) {
		r, mistakes := field.compile(locale)
		if len(mistakes) > 0 {
			return nil, fmt.Errorf("the field %s: %s: %w", field.Name, mistakes[0].Key, mistakes[0].Err)
		}
		r.isKey = slices.Contains(spec.Key, field.Name)
		all = append(all, r)
	}
	rules := &Rules{spec: spec, list: slices.Clip(all[:len(spec.Fields)]), detail: all[len(spec.Fields):]}
	rules.locale = locale
	rules.layout.Version = cards.CurrentVersion
	for _, r := range all {
		for _, place := range r.selector.Places {
			rules.layout.Fields = append(rules.layout.Fields, cards.Field{Name: r.Name, Place: place})
		}
	}
	if !slices.ContainsFunc(spec.Key, func(name string) bool { return rules.named(name) == nil }) {
		rules.key = spec.Key
	}
	return rules, nil
}

func (rs *Rules) named(name string) *rule {
	if at := slices.IndexFunc(rs.list, func(r *rule) bool { return r.Name == name }); at >= 0 {
		return rs.list[at]
	}
	return nil
}

// HasFields reports whether the profile says what a row holds.
func (rs *Rules) HasFields() bool { return len(rs.list) > 0 }

// Locale returns the profile's locale, which is zero if it states none.
func (rs *Rules) Locale() value.Locale { return rs.locale }

// HasKey reports whether the profile's key is made of its own fields.
func (rs *Rules) HasKey() bool { return len(rs.key) > 0 }

// WantsVersion1Keys reports whether the profile may have been written for the first release, and leaves the key to be
// found. Such a profile is promised the keys that it had, also in a new database. That release knew no place or above.
func (rs *Rules) WantsVersion1Keys() bool {
	isLater := func(r *rule) bool { return r.Place != "" || r.Above != "" }
	return rs.HasFields() && len(rs.spec.Key) == 0 && !slices.ContainsFunc(rs.list, isLater)
}

// WantsCards reports whether a field of the list is written against the card.
func (rs *Rules) WantsCards() bool { return slices.ContainsFunc(rs.list, (*rule).onCard) }

// SelectorsAbove returns the selectors that the list's fields give as above.
func (rs *Rules) SelectorsAbove() (selectors []string) {
	for _, r := range rs.list {
		if r.Above != "" && !slices.Contains(selectors, r.Above) {
			selectors = append(selectors, r.Above)
		}
	}
	return selectors
}

// WantsObjects reports whether a field of the list is a path in the API's object.
func (rs *Rules) WantsObjects() bool {
	return slices.ContainsFunc(rs.list, func(r *rule) bool { return !r.onCard() })
}

func (r *rule) onCard() bool { return r.JSON == "" }

// CardText returns the texts that a card shows for all the fields, joined. It serves to tell whether a card has changed.
func (rs *Rules) CardText(root *html.Node) string {
	card := rs.layout.Open(blankPage(), root)
	var texts []string
	for _, r := range rs.list {
		if r.onCard() {
			texts = append(append(texts, r.shown(card)...), "")
		}
	}
	return strings.Join(texts, "\n")
}

// Merge returns a record with all its fields: those from the list, those from its detail page if that was read,
// and the stored values of any that could not be seen. detail and stored are empty where there are none.
func (rs *Rules) Merge(r, detail record.Record, stored string) record.Record {
	if !r.Partial && len(rs.detail) == 0 {
		return r
	}
	fresh, old := gjson.Parse(r.Fields).Map(), gjson.Parse(stored).Map()
	maps.Copy(fresh, gjson.Parse(detail.Fields).Map())
	r.Flaws = slices.Concat(r.Flaws, detail.Flaws)
	var row jsonpath.Object
	if !rs.HasFields() { // the columns were discovered, so the record and its stored version say which there are
		objects := []string{r.Fields}
		if r.Partial {
			objects = []string{stored, r.Fields}
		}
		for _, object := range objects {
			for name, v := range gjson.Parse(object).ForEach {
				if newer, ok := fresh[name.Str]; ok {
					v = newer
				}
				row.Add(name.Str, v.Raw)
			}
		}
	}
	for _, field := range slices.Concat(rs.list, rs.detail) {
		v, seen := fresh[field.Name]
		if !seen {
			v, seen = old[field.Name]
		}
		isStoredNull := v.Type == gjson.Null && !fresh[field.Name].Exists()
		if !seen || isStoredNull { // reading no input applies default and required
			var flaw *record.Flaw
			if v.Raw, flaw = field.read(nil, origin{}); flaw != nil {
				r.Flaws = append(r.Flaws, *flaw)
			}
		}
		row.Add(field.Name, v.Raw)
	}
	r.Fields, r.Partial = row.String(), false
	return r
}
