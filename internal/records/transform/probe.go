package transform

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A Probe is a raw record that is parsed once, so that many ways of writing a field can be tried on it.
// It reads by the same code as a run does.
type Probe struct {
	Object gjson.Result // does not exist if the record has no JSON
	Root   *html.Node   // the card, or the whole of a detail page

	rules  *Rules
	card   *cards.Card
	origin origin
}

// Probe opens a raw record. The rules' fields decide which labelled values are lifted out of its card.
func (rs *Rules) Probe(raw record.Raw, fetched time.Time) *Probe {
	page, card := rs.open(raw)
	root := page.Root()
	if raw.Card != "" && root.FirstChild != nil {
		root = root.FirstChild
	}
	return &Probe{Object: gjson.Parse(raw.JSON), Root: root, rules: rs, card: card, origin: origin{page, fetched}}
}

// Page returns the parsed markup of the record.
func (p *Probe) Page() *dom.Page { return p.origin.page }

// A Trial is a field that is compiled to be tried on probes. Its values are JSON.
type Trial struct{ rule *rule }

// Trial compiles a field, which need not be one of the rules' own. It reports false if the field has a mistake.
func (rs *Rules) Trial(field Field) (Trial, bool) {
	r, mistakes := field.compile(rs.locale)
	r.isKey = slices.Contains(rs.spec.Key, field.Name)
	return Trial{r}, len(mistakes) == 0
}

// Read returns the field's value on a record, and the elements that the value was taken from.
// The scheme says what in a link is a session.
func (t Trial) Read(p *Probe, scheme record.Scheme) (converted string, from []*html.Node) {
	if !t.rule.onCard() {
		converted, _ = t.rule.read(t.rule.inObject(p.Object), p.origin)
		return converted, nil
	}
	texts, from := t.rule.shownIn(p.cardFor(t.rule))
	converted, _ = t.rule.read(asInputs(texts), p.origin)
	if t.rule.Place != "" { // as in [Reader.Read]
		converted = scheme.WithoutSession(converted)
	}
	return converted, from
}

// cardFor returns the card as it would be opened if the rules had one more field, whose label may be new to them.
func (p *Probe) cardFor(r *rule) *cards.Card {
	layout := p.rules.layout
	layout.Fields = slices.Clip(layout.Fields)
	for _, place := range r.selector.Places {
		label := cards.LabelOf(place)
		if label != "" && !slices.ContainsFunc(layout.Fields, func(f cards.Field) bool { return cards.LabelOf(f.Place) == label }) {
			layout.Fields = append(layout.Fields, cards.Field{Name: r.Name, Place: place})
		}
	}
	if len(layout.Fields) == len(p.rules.layout.Fields) {
		return p.card
	}
	return layout.Open(p.origin.page, p.Root)
}

// ReadElement returns the value that the field would have if its selector found this element of a page.
func (t Trial) ReadElement(page *dom.Page, n *html.Node, fetched time.Time) string {
	var texts []string
	if text, has := t.rule.textOf(cards.Match{Node: n, Whole: true}); has && (text != "" || t.rule.Type == Bool) {
		texts = append(texts, text)
	}
	converted, _ := t.rule.read(asInputs(texts), origin{page, fetched})
	return converted
}

// ReadText returns the value that the field makes of a text.
func (t Trial) ReadText(page *dom.Page, text string, fetched time.Time) string {
	converted, _ := t.rule.read(asInputs([]string{value.Clean(text)}), origin{page, fetched})
	return converted
}

// Default returns the value that the field has on a record that shows nothing for it.
func (t Trial) Default() string {
	converted, _ := t.rule.read(nil, origin{})
	return converted
}
