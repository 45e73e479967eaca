package mend

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// An Index recognises stored records by their values, without any selector.
type Index struct {
	spec    transform.Spec
	rules   *transform.Rules
	scheme  record.Scheme
	fetched time.Time

	known   []Known
	holders map[string][]int // for each telling value, the records that have or had it
	weights []int            // for each record, the weight of the telling values that it has

	converters []transform.Trial // the fields whose stored value is not the page's text
	converted  map[string][]string
	shown      map[*html.Node][]string
}

// maxHolders is how many stored records may share a value that tells them from the others. It is more than one,
// since a broken run may have stored a record a second time under another key.
const maxHolders = 3

// Stored is what a site's runs have left.
type Stored struct {
	Records []Known       // the likeliest to be listed come first
	Scheme  record.Scheme // says which session has been left out of their links
}

// NewIndex returns the index of a site's stored records. Relative dates on today's pages count from fetched.
func NewIndex(spec transform.Spec, stored Stored, fetched time.Time) (*Index, error) {
	known := stored.Records
	rules, err := transform.Compile(spec)
	if err != nil {
		return nil, err
	}
	x := &Index{
		spec: spec, rules: rules, scheme: stored.Scheme, fetched: fetched, known: known, weights: make([]int, len(known)),
		holders: map[string][]int{}, converted: map[string][]string{}, shown: map[*html.Node][]string{},
	}
	for i, k := range known {
		for _, text := range x.valuesOf(k.Fields, k.Changes) {
			x.holders[text] = append(x.holders[text], i)
		}
	}
	maps.DeleteFunc(x.holders, func(_ string, holders []int) bool { return len(holders) > maxHolders })
	for i, k := range known {
		for _, text := range x.valuesOf(k.Fields, nil) {
			if x.holders[text] != nil {
				x.weights[i] += weightOf(text)
			}
		}
	}
	for _, field := range spec.Fields {
		if trial, _ := rules.Trial(field); field.Regex != "" || slices.Contains(convertedTypes, field.Type) {
			x.converters = append(x.converters, trial)
		}
	}
	return x, nil
}

var convertedTypes = []transform.Type{transform.Int, transform.Number, transform.Money, transform.Date, transform.DateTime}

// valuesOf returns the distinct values that a record's list fields have, and those that the changes replaced.
func (x *Index) valuesOf(fields string, changes []Change) (texts []string) {
	add := func(column, json string) {
		if !x.rules.IsDetail(column) {
			texts = append(texts, strings.Split(comparableForm(json), elementSeparator)...)
		}
	}
	for name, v := range gjson.Parse(fields).ForEach {
		add(name.Str, v.Raw)
	}
	for _, change := range changes {
		add(change.Field, change.Old)
	}
	return distinct(texts)
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}

// A record is recognised by values that weigh minWeight together: one long value, or two short ones.
const (
	minWeight      = 2
	minLengthAlone = 6 // a shorter value, such as a price or a count, is on many cards by chance
)

func weightOf(text string) int {
	if len(text) >= minLengthAlone && !value.IsPrice(text) {
		return minWeight
	}
	return 1
}

// maxConvertedLength is the longest text that is read as a number or a date, or searched with a field's regex.
const maxConvertedLength = 300

// telling returns the stored values that a text on a page may stand for.
func (x *Index) telling(page *dom.Page, text string) []string {
	if found, isCached := x.converted[text]; isCached || text == "" {
		return found
	}
	found := []string{value.Clean(text)}
	if address := page.Resolve(text); address != nil && len(text) > 1 {
		found = append(found, address.String(), comparableForm(x.scheme.WithoutSession(jsonpath.Quote(address.String()))))
	}
	for _, converter := range x.converters {
		if len(text) <= maxConvertedLength {
			found = append(found, strings.Split(comparableForm(converter.ReadText(page, text, x.fetched)), elementSeparator)...)
		}
	}
	found = slices.DeleteFunc(distinct(found), func(text string) bool { return x.holders[text] == nil })
	x.converted[text] = found
	return found
}

// shownBy returns the stored values that a node has as its whole text, or in an attribute.
func (x *Index) shownBy(page *dom.Page, n *html.Node) []string {
	found, isCached := x.shown[n]
	if isCached {
		return found
	}
	switch n.Type {
	case html.TextNode:
		found = x.telling(page, strings.TrimSpace(n.Data))
	case html.ElementNode:
		found = slices.Concat(x.telling(page, dom.Text(n)), x.telling(page, dom.Image(n)))
		for _, attribute := range n.Attr {
			if attribute.Key != "class" && attribute.Key != "style" {
				found = append(found, x.telling(page, attribute.Val)...)
			}
		}
		if len(x.converters) > 0 && n.FirstChild != n.LastChild { // a price may have its cents in an element of their own
			found = append(found, x.telling(page, cards.PriceText(n))...)
		}
	}
	x.shown[n] = found
	return found
}

// shownIn returns the stored values that a card shows.
func (x *Index) shownIn(page *dom.Page, card *html.Node) []string {
	found := slices.Clone(x.shownBy(page, card))
	for n := range card.Descendants() {
		found = append(found, x.shownBy(page, n)...)
	}
	return distinct(found)
}

// Recognise pairs an API's objects with the stored records. address is that of the list.
func (x *Index) Recognise(address string, objects []record.Raw) []Sample {
	page, shown := dom.Blank(address), make([][]string, len(objects))
	for i, object := range objects {
		jsonpath.Walk(gjson.Parse(object.JSON), func(_ jsonpath.Path, v gjson.Result) bool {
			if v.Type != gjson.JSON {
				shown[i] = append(shown[i], x.telling(page, comparableForm(v.Raw))...)
			}
			return true
		})
		shown[i] = distinct(shown[i])
	}
	samples := make([]Sample, len(objects))
	known, _ := x.match(shown)
	for i, object := range objects {
		samples[i] = Sample{object, known[i]}
	}
	return samples
}

// minShownShare is how much of a record's telling values a card must show, by weight. A new post by the author of
// a stored one shares that one value with it.
const minShownShare = 1.0 / 3

// match returns the stored record for each set of shown values, or nil, and the weight of all the matches.
// The best matches are made first, and each record is matched once.
func (x *Index) match(shown [][]string) (matched []*Known, total int) {
	type pair struct{ card, record, weight int }
	var pairs []pair
	for card, texts := range shown {
		weights := map[int]int{}
		for _, text := range texts {
			for _, holder := range x.holders[text] {
				weights[holder] += weightOf(text)
			}
		}
		for holder, weight := range weights {
			if weight >= minWeight && float64(weight) >= minShownShare*float64(x.weights[holder]) {
				pairs = append(pairs, pair{card, holder, weight})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(b.weight-a.weight, a.record-b.record, a.card-b.card) })
	matched = make([]*Known, len(shown))
	isTaken := map[int]bool{}
	for _, p := range pairs {
		if matched[p.card] == nil && !isTaken[p.record] {
			matched[p.card], isTaken[p.record] = &x.known[p.record], true
			total += p.weight
		}
	}
	return matched, total
}
