package detailfields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const (
	// Samples is how many pages are compared to tell a site's template from its main text.
	Samples = 5
	// maxFields keeps the table readable where every kind of product has labels of its own. The commonest are kept.
	maxFields = 40
	// maxCandidates bounds the memory for a site whose pages have ever new labels.
	maxCandidates = 2000
	// A labelled value that is alike on all pages and has more words than this is a notice, as on shipping or returns.
	maxConstantWords = 5
)

// A Learner adds to what is known of a site's detail pages. It never drops a known field.
type Learner struct {
	known      Learned
	hasHistory bool            // earlier pages have taught something, so a single new page is no ground for guessing
	columns    map[string]bool // of the list
	listPrice  string          // the first price that the list shows
	pageLocale value.Locale    // of the latest page
	samples    []sample        // the first pages, which wait until the main text is known
	pages      int

	mainText   *transform.Rules // nil until the samples have been compared
	candidates []*candidate
	byPath     map[jsonpath.Path]*candidate
}

type sample struct {
	row  string
	raw  record.Raw
	page *dom.Page
}

// NewLearner returns a learner that starts from what earlier pages have taught.
func NewLearner(known Learned) *Learner {
	known.Fields = slices.Clone(known.Fields)
	return &Learner{known: known, hasHistory: len(known.Fields) > 0, columns: map[string]bool{}, byPath: map[jsonpath.Path]*candidate{}}
}

// AddRow takes in a row of the list, whose names no field may have.
func (l *Learner) AddRow(row string) {
	for name, v := range gjson.Parse(row).ForEach {
		if l.listPrice == "" && (value.IsPrice(v.Str) || name.Str == "price" && value.HasPrice(v.Str)) {
			l.listPrice = strings.Clone(v.Str)
		}
		if !l.columns[name.Str] {
			l.columns[strings.Clone(name.Str)] = true
		}
	}
}

// AddPage takes in a page, and the list's row that links to it.
func (l *Learner) AddPage(row string, raw record.Raw) {
	l.AddRow(row)
	page, err := dom.ParseFragment(raw.HTML, raw.Base)
	if err != nil {
		return
	}
	l.pageLocale = value.PageLocale(page.Language(), page.Address.Hostname())
	l.samples = append(l.samples, sample{row, raw, page})
	if l.mainText != nil || len(l.samples) == Samples {
		l.tallySamples()
	}
}

// tallySamples counts the values on the pages that are waiting.
func (l *Learner) tallySamples() {
	if l.mainText == nil {
		l.findMainText()
	}
	for _, s := range l.samples {
		l.tally(s)
	}
	l.samples = nil
}

// findMainText settles where the main text is. A known place stays unless no page has it, as after a redesign.
func (l *Learner) findMainText() {
	var field Field
	at := slices.IndexFunc(l.known.Fields, Field.isMainText)
	if at >= 0 {
		field = l.known.Fields[at]
	}
	isThere := at >= 0 && slices.ContainsFunc(l.samples, func(s sample) bool { return s.page.Find(field.CSS).Length() > 0 })
	if !isThere && (len(l.samples) > 1 || !l.hasHistory) {
		var samples []facts.Sample
		for _, s := range l.samples {
			sample := facts.Sample{Page: s.page}
			for _, v := range gjson.Parse(s.row).ForEach {
				sample.Listed = append(sample.Listed, v.Str)
			}
			samples = append(samples, sample)
		}
		if text, found := facts.FindMainText(samples); found {
			field.CSS, field.Without = text.CSS, text.Without
		}
	}
	if at >= 0 {
		l.known.Fields[at] = field
	}
	l.mainText = &transform.Rules{}
	if field.CSS != "" {
		field.Name = mainTextName
		l.byPath[mainTextPath] = &candidate{field: field}
		l.candidates = append(l.candidates, l.byPath[mainTextPath])
		l.mainText = l.mainText.WithDetail([]transform.Field{field.inProfile()})
	}
}

// Learned returns the known fields, followed by those that the pages have added.
func (l *Learner) Learned() Learned {
	l.tallySamples()
	learned := l.known
	for i, field := range learned.Fields {
		if l.columns[field.Name] { // the list has gained a column of this name
			learned.Fields[i].Name = l.freeName(learned, field.Name)
		}
	}
	taken := map[string]bool{} // the columns that a further field must not repeat
	for name := range l.columns {
		taken[name] = true
	}
	var added []*candidate
	slices.SortStableFunc(l.candidates, func(a, b *candidate) int { return a.rank() - b.rank() })
	for _, c := range l.candidates {
		if slices.ContainsFunc(learned.Fields, c.is) {
			taken[c.id()] = true
		}
	}
	for _, c := range l.candidates {
		isWorthAdding := c.pages > 0 && !l.isTemplate(c) && !l.isStray(c) && !l.repeats(c, taken)
		if !taken[c.id()] && isWorthAdding {
			added, taken[c.id()] = append(added, c), true
		}
	}
	for _, c := range inColumnOrder(commonest(added, maxFields-len(learned.Fields))) {
		field := c.field
		if c.source == facts.Meta && learned.hasName(field.Name) {
			continue // a better source has stated it, in other words
		}
		field.Name = l.freeName(learned, field.Name)
		learned.Fields = append(learned.Fields, field)
	}
	return learned
}

// commonest returns the candidates that most pages have, up to a count, in their order.
func commonest(all []*candidate, count int) []*candidate {
	kept := slices.SortedStableFunc(slices.Values(all), func(a, b *candidate) int { return cmp.Compare(b.pages, a.pages) })
	kept = kept[:min(len(kept), max(count, 0))]
	return slices.DeleteFunc(all, func(c *candidate) bool { return !slices.Contains(kept, c) })
}

// inColumnOrder moves the main text behind the structured data and the labels. A long text is best near a table's
// end, and if the page also has a summary that it calls its description, the summary keeps that name.
func inColumnOrder(ranked []*candidate) []*candidate {
	if len(ranked) == 0 || !ranked[0].field.isMainText() {
		return ranked
	}
	firstMeta := slices.IndexFunc(ranked, func(c *candidate) bool { return c.source == facts.Meta })
	if firstMeta < 0 {
		firstMeta = len(ranked)
	}
	return slices.Concat(ranked[1:firstMeta], ranked[:1], ranked[firstMeta:])
}

// isTemplate reports whether a value is the site's, and not the record's. Being alike on all pages is not enough:
// five products may well have one brand, and ship from one place.
func (l *Learner) isTemplate(c *candidate) bool {
	if !l.isAlike(c) {
		return false
	}
	switch c.source {
	case facts.Schema:
		title := l.byPath[facts.Fact{Source: facts.Schema, Name: "title"}.Path()]
		return title != nil && l.pages > 1 && l.isAlike(title) || isProse(c.first) || c.field.IsLink
	case facts.Labels:
		besideOwnValue := slices.ContainsFunc(c.neighbours, func(other *candidate) bool { return other.varies })
		return !besideOwnValue && (c.peripheral || isProse(c.first))
	case facts.Meta:
		return !slices.Contains([]string{"price", "currency", "availability", "brand", "condition"}, c.field.Name)
	}
	return c.field.isMainText()
}

// isAlike reports whether all pages have the same value, as far as there are pages to compare.
func (l *Learner) isAlike(c *candidate) bool {
	return !c.varies && c.pages == l.pages && (l.pages > 1 || l.hasHistory)
}

func isProse(text string) bool { return len(strings.Fields(text)) > maxConstantWords }

// isStray reports whether a label is just a phrase in one page's text, as in "Update: it works again".
func (l *Learner) isStray(c *candidate) bool {
	return c.source == facts.Labels && len(c.neighbours) == 0 && c.pages == 1 && isProse(c.first)
}
