package transform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A cardField is one field that was found on the cards, with what each of the [Samples] shows in it.
type cardField struct {
	name    string
	isArray bool
	markup  string // of the first card that has the field
	samples []bind.Sample
	// textsOn returns the field's texts on any card, given as the fields that were found on it.
	textsOn func(card string) []string
}

// cardFields returns the fields that were found on the samples' cards, in the cards' order.
func (s *Samples) cardFields() (fields []cardField) {
	for _, pair := range s.Pairs {
		for name := range gjson.Parse(pair.Card).ForEach {
			if !slices.ContainsFunc(fields, func(f cardField) bool { return f.name == name.Str }) {
				textsOn := func(card string) []string { return textsOfField(gjson.Get(card, gjson.Escape(name.Str))) }
				fields = append(fields, cardField{name: name.Str, markup: pair.HTML, textsOn: textsOn})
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

// shown returns the samples whose cards have the field.
func (f cardField) shown() []bind.Sample {
	return slices.DeleteFunc(slices.Clone(f.samples), func(s bind.Sample) bool { return len(s.Shown) == 0 })
}

// converted returns the field with other texts.
func (f cardField) converted(convert func([]string) []string) cardField {
	textsOn := f.textsOn
	f.textsOn = func(card string) []string { return convert(textsOn(card)) }
	f.samples = slices.Clone(f.samples)
	for i, sample := range f.samples {
		f.samples[i].Shown = convert(sample.Shown)
	}
	return f
}

// byPosition splits a short array into one field for each position. Such an array is often different values in like
// markup, as a category and a seller are. For any other field the result is empty.
func (f cardField) byPosition() (fields []cardField) {
	const maxLength = 8 // a longer array is a list of like values
	length := 0
	for _, sample := range f.samples {
		length = max(length, len(sample.Shown))
	}
	if !f.isArray || length > maxLength {
		return nil
	}
	for at := range length {
		one := f.converted(func(texts []string) []string { return texts[min(at, len(texts)):min(at+1, len(texts))] })
		one.isArray = false
		fields = append(fields, one)
	}
	return fields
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

// addressNames returns the names for the field's column if it holds links or pictures, best first.
func (f cardField) addressNames() []string {
	if f.name == "url" {
		return []string{"url", "link", "page_url"}
	}
	return []string{f.name, f.name + "_url"}
}

// textNames returns the names for the field's column if it holds text, best first. A heading or a label on the
// card is better evidence than the API's key, and a class is worse, unless the key has the same word.
func (f cardField) textNames(source bind.Source) []string {
	fromKey := nameFromSource(source)
	hasFixedMeaning := f.name == "title" || f.name == "date"
	isOnlyClass := f.isClassName() && !hasFixedMeaning && !strings.Contains(fromKey, f.name)
	if cards.IsVague(f.name) || isOnlyClass {
		return []string{fromKey, fromKey + "_text"}
	}
	return []string{f.name, fromKey, f.name + "_text"}
}

var (
	classAttribute = regexp.MustCompile(`class="[^"]*"`)
	numberEnding   = regexp.MustCompile(`_\d+$`)
	codeEnding     = regexp.MustCompile(`_(ids?|codes?|key|pk)$`)
)

// isClassName reports whether the field seems to be named after a class in its card's markup.
func (f cardField) isClassName() bool {
	classes := strings.Join(classAttribute.FindAllString(f.markup, -1), " ")
	squeeze := strings.NewReplacer("-", "", "_", "").Replace
	return strings.Contains(squeeze(strings.ToLower(classes)), squeeze(numberEnding.ReplaceAllString(f.name, "")))
}

// nameFromSource names a column after its place in the object: seller_name for seller.name, room for the name
// that a room_id stands for, and category for the first of categories.
func nameFromSource(source bind.Source) string {
	name := cmp.Or(cards.NameFromPath(source.Path), "text")
	switch {
	case source.IsCode:
		return codeEnding.ReplaceAllString(name, "")
	case strings.HasSuffix(string(source.Path), "ies[0]"):
		return strings.TrimSuffix(name, "ies") + "y"
	case strings.HasSuffix(string(source.Path), "s[0]"):
		return strings.TrimSuffix(name, "s")
	}
	return name
}
