package preview

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
)

// An offer is a pick, with what it takes to tell which column of a profile shows the same.
type offer struct {
	Pick
	texts, values []string // on each of the look's cards: as shown, and as the field's type
}

// maxPicturedCards bounds the spots on a page of very small cards, such as the rows of a table.
const maxPicturedCards = 60

// findOffers returns what the cards offer, with its spots in the picture. The fields are made for the cards that a run
// reads. So what only a script adds to a list that is read from its HTML is not offered.
func (l *Look) findOffers(layout cards.Layout) (offers []offer) {
	pictured := l.page.picturedCards(layout)
	if len(l.cards) == 0 { // the profile describes the API, so only the picture has shown any cards
		l.cards = pictured
	}
	rules, err := transform.Compile(transform.Spec{Locale: l.Draft.Locale, Fields: l.Draft.Fields})
	if err != nil {
		return nil
	}
	held, inPicture := l.probe(rules, l.cards), l.probe(rules, pictured)
	for _, offered := range suggest.Offers(layout, l.cards) {
		o := offer{Pick: Pick{Kind: offered.Kind, Field: offered.Field}, texts: held.values(offered.Field)}
		if o.Text = l.page.secrets.inData(cmp.Or(o.texts...)); o.Text == "" {
			continue
		}
		o.Spots = inPicture.spots(o.Field, l.page.secrets)
		o.Field.Type = held.typeFor(o.Field, o.texts)
		o.values = held.values(o.Field)
		offers = append(offers, o)
	}
	// A link lies under its own text, which is what most people mean when they click on it.
	layer := map[Kind]int{suggest.Link: 0, suggest.Image: 1, suggest.Text: 2}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Or(b.area()-a.area(), layer[a.Kind]-layer[b.Kind]) })
	for i := range offers {
		offers[i].Number = i + 1
	}
	return offers
}

// area is that of the offer's average spot.
func (o offer) area() (sum int) {
	for _, spot := range o.Spots {
		sum += spot.Box.Width * spot.Box.Height
	}
	return sum / max(len(o.Spots), 1)
}

// picturedCards returns the cards that can be seen in the picture. Their markup has the boxes.
func (p *heldPage) picturedCards(layout cards.Layout) (raws []record.Raw) {
	frame, found := findCards(parseFrames(p.pictured), layout)
	layout.Fields = slices.Clip(layout.Fields) // reading may add to them
	assembled, _ := layout.AssembleAll(found, nil)
	for i, card := range assembled {
		if edgesOf(found[i]).Empty() || len(raws) == maxPicturedCards {
			continue
		}
		if fields := layout.Read(frame, card); fields != "" {
			raws = append(raws, record.Raw{Card: fields, HTML: layout.Markup(card), Base: frame.Base()})
		}
	}
	return raws
}

// probes are cards on which fields are tried, by the code that a run reads them with.
type probes struct {
	rules  *transform.Rules
	scheme record.Scheme
	cards  []*transform.Probe
}

func (l *Look) probe(rules *transform.Rules, raws []record.Raw) probes {
	p := probes{rules: rules, scheme: l.plan.Scheme}
	for _, raw := range raws {
		p.cards = append(p.cards, rules.Probe(raw, l.seen))
	}
	return p
}

// values returns a field's value on each card, as text.
func (p probes) values(field transform.Field) []string {
	values := make([]string, len(p.cards))
	if trial, isValid := p.rules.Trial(field); isValid {
		for i, card := range p.cards {
			converted, _ := trial.Read(card, p.scheme)
			values[i] = textOf(gjson.Parse(converted))
		}
	}
	return values
}

func (p probes) spots(field transform.Field, secrets secrets) (spots []Spot) {
	trial, _ := p.rules.Trial(field) // it has given values before
	for _, card := range p.cards {
		converted, from := trial.Read(card, p.scheme)
		if edges, text := edgesAround(from), textOf(gjson.Parse(converted)); !edges.Empty() && text != "" {
			spots = append(spots, Spot{boxOf(edges), secrets.inData(text)})
		}
	}
	return spots
}

// plainNumber leaves out a number that starts with a zero or is very long, which is a code and must stay as written.
var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,8})([.,]\d+)*$`)

// typeFor returns the type that all of a field's texts plainly have, or else the field's own.
func (p probes) typeFor(field transform.Field, texts []string) transform.Type {
	if field.Type != "" {
		return field.Type
	}
	for _, option := range []struct {
		transform.Type
		looksRight func(string) bool
	}{{transform.Money, value.IsPrice}, {transform.Date, value.IsDate}, {transform.Number, plainNumber.MatchString}} {
		if slices.ContainsFunc(texts, func(text string) bool { return text != "" && !option.looksRight(text) }) {
			continue
		}
		field.Type = option.Type
		if slices.EqualFunc(texts, p.values(field), func(text, typed string) bool { return (text == "") == (typed == "") }) {
			return option.Type
		}
	}
	return ""
}
