// Package bind works out how a page draws a field of its cards from the API's object, so that the field can be had
// without the card. Start with [Find]. It is given samples, and guesses nothing that they do not show.
package bind

import (
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Sample is an API's object, with the texts that its card shows for the field.
type Sample struct {
	Object gjson.Result
	Shown  []string
}

// Field is what a binding must know of its field.
type Field struct {
	// Value is what texts come to, or "" for nothing. Texts of the same value are as good as each other.
	Value  func(texts []string) string
	Markup bool // the texts are HTML
	Price  bool
}

// Binding draws a field. It holds every rule that the samples bear out, and trusts them as long as they agree.
type Binding struct {
	field Field
	rules []rule
	// For a price: the places where a sample has a value. An offer in another place may be what the card shows.
	usual map[jsonpath.Path]bool
}

// A rule is one way to draw the texts.
type rule interface {
	show(object gjson.Result) ([]string, error)
}

// errDoubt is for an object that is unlike the samples, so that only its card could tell the field's value.
var errDoubt = errors.New("the cards that were seen do not tell what this record's card shows")

// Find returns the binding that gives every sample its value, or nil.
func Find(samples []Sample, field Field) *Binding {
	s := newSearch(samples, field)
	b := s.byTemplate(true)
	if b == nil {
		b = s.byTable()
	}
	if b != nil && field.Price {
		b.usual = map[jsonpath.Path]bool{}
		for _, sample := range samples {
			for path, value := range leaves(sample.Object) {
				b.usual[path] = b.usual[path] || truthy(value)
			}
		}
	}
	return b
}

// Show returns the texts that the object's card would show.
func (b *Binding) Show(object gjson.Result) ([]string, error) {
	if b.usual != nil && b.hasOffer(object) {
		return nil, errDoubt
	}
	first, err := b.rules[0].show(object)
	for _, other := range b.rules[1:] {
		texts, problem := other.show(object)
		if problem != nil || !slices.Equal(texts, first) && b.field.Value(texts) != b.field.Value(first) {
			return nil, errDoubt
		}
	}
	return first, err
}

var offerName = regexp.MustCompile(`(?i)sale($|[^s])|special|promo|discount|offer|deal($|[^e])|reduc|markdown|rabat|percent_?off|(final|current|new|now)_?price`)

func (b *Binding) hasOffer(object gjson.Result) bool {
	for path, value := range leaves(object) {
		if !b.usual[path] && (value.Bool() || value.Float() != 0) && offerName.MatchString(string(path)) {
			return true
		}
	}
	return false
}

// leaves yields the plain values of an object, nulls too.
func leaves(object gjson.Result) iter.Seq2[jsonpath.Path, gjson.Result] {
	return func(yield func(jsonpath.Path, gjson.Result) bool) {
		goOn := true
		jsonpath.Walk(object, func(path jsonpath.Path, value gjson.Result) bool {
			if goOn && value.Type != gjson.JSON {
				goOn = yield(path, value)
			}
			return goOn
		})
	}
}

// firstLeaves yields those that rules are sought in. A field that comes from a later one is read from the cards.
func firstLeaves(object gjson.Result) iter.Seq2[jsonpath.Path, gjson.Result] {
	const most = 1000
	return func(yield func(jsonpath.Path, gjson.Result) bool) {
		count := 0
		for path, value := range leaves(object) {
			count++
			if !yield(path, value) || count == most {
				return
			}
		}
	}
}

// truthy is what a script takes for a yes.
func truthy(value gjson.Result) bool {
	return value.Type == gjson.True || value.Type == gjson.JSON || value.Str != "" || value.Num != 0
}

// A search is for the rules of one field.
type search struct {
	field   Field
	samples []Sample
	values  []string // of the samples
}

func newSearch(samples []Sample, field Field) *search {
	s := &search{field: field, samples: samples}
	for _, sample := range samples {
		s.values = append(s.values, field.Value(sample.Shown))
	}
	return s
}

// seeds returns a few samples with a value, to draw guesses from: the first, the last and the longest.
func (s *search) seeds() (seeds []int) {
	for i, value := range s.values {
		switch {
		case value == "":
		case len(seeds) == 0:
			seeds = []int{i, i, i}
		case len(value) > len(s.values[seeds[2]]):
			seeds[1], seeds[2] = i, i
		default:
			seeds[1] = i
		}
	}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// varied reports whether values differ often enough that no rule gives them all by chance.
func varied(values []string) bool {
	const leastOthers = 3
	counts, most := map[string]int{}, 0
	for _, value := range values {
		counts[value]++
		most = max(most, counts[value])
	}
	return len(values)-most >= leastOthers
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
