package transform

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A cardField is one field that was found on the cards, with what each of the [Samples] shows in it.
type cardField struct {
	name    string
	isArray bool
	samples []bind.Sample
}

// cardFields returns the fields that were found on the samples' cards, in the cards' order.
func (s *Samples) cardFields() (fields []cardField) {
	for _, pair := range s.Pairs {
		for name := range gjson.Parse(pair.Card).ForEach {
			if !slices.ContainsFunc(fields, func(f cardField) bool { return f.name == name.Str }) {
				fields = append(fields, cardField{name: name.Str})
			}
		}
	}
	for _, pair := range s.Pairs {
		object, card := gjson.Parse(pair.JSON), gjson.Parse(pair.Card).Map()
		for i, f := range fields {
			fields[i].isArray = f.isArray || card[f.name].IsArray()
			fields[i].samples = append(f.samples, bind.Sample{Object: object, Shown: textsOfField(card[f.name])})
		}
	}
	return fields
}

// textsOfField returns the texts in one field of a card, which is a text, an array of texts, or absent.
func textsOfField(field gjson.Result) (texts []string) {
	for _, element := range field.Array() {
		if text := value.Clean(element.String()); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// FindLookups searches the page's answers for the names that the cards show in place of the objects' codes.
// Only those names are kept, since the rest of an answer may belong to the session.
func (s *Samples) FindLookups(answers []bind.Answer) {
	s.Lookups = map[string]*bind.Lookup{}
	for _, field := range s.cardFields() {
		if lookup := bind.FindLookup(field.samples, answers); lookup != nil {
			s.Lookups[field.name] = lookup
		}
	}
}

// shown returns the samples whose cards have the field.
func (f cardField) shown() []bind.Sample {
	return slices.DeleteFunc(slices.Clone(f.samples), func(s bind.Sample) bool { return len(s.Shown) == 0 })
}

// converted returns the field with other texts.
func (f cardField) converted(convert func([]string) []string) cardField {
	f.samples = slices.Clone(f.samples)
	for i, sample := range f.samples {
		f.samples[i].Shown = convert(sample.Shown)
	}
	return f
}

// mostly reports whether the text passes a test on more than half of the cards that have the field.
func (f cardField) mostly(test func(string) bool) bool {
	shown, passed := f.shown(), 0
	for _, sample := range shown {
		if test(sample.Shown[0]) {
			passed++
		}
	}
	return 2*passed > len(shown)
}

var priceName = regexp.MustCompile(`(^|_)price(_|$)`)

// isPrice reports whether the field shows one price. Under the heading "Price", it needs no currency sign.
func (f cardField) isPrice() bool {
	isBareAmount := func(text string) bool { return value.IsQuantity(text) || value.HasPrice(text) }
	return !f.isArray && (f.mostly(value.IsPrice) || priceName.MatchString(f.name) && f.mostly(isBareAmount))
}
