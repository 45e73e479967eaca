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

// Field is what the search has to know about the field.
type Field struct {
	// Value returns what the field makes of the texts, or "" for no value. Texts with the same value are
	// interchangeable, as "£5" and "5.00" are for the type money.
	Value func(texts []string) string
	// CleanMarkup is set if the texts are HTML. It normalises their white space as the field does.
	CleanMarkup func(markup string) string
	Price       bool
}

// Formula derives a field's texts from the API's object. It holds every rule that fits the samples,
// and answers for a new object only if all those rules agree.
type Formula struct {
	field Field
	rules []rule
	// For a price, seenPaths is where the samples have values. If an object has a discount at another path,
	// its card may show a price that no rule knows of.
	seenPaths map[jsonpath.Path]bool
}

// A rule is one way to derive the texts.
type rule interface {
	show(object gjson.Result) ([]string, error)
}

// errUnlikeSamples is for an object that is unlike the samples, so that only its card could tell the field's value.
var errUnlikeSamples = errors.New("the cards that were seen do not tell what this record's card shows")

// Find returns the formula that gives every sample its value, or nil.
func Find(samples []Sample, field Field) *Formula {
	s := newSearch(samples, field)
	f := s.byTemplate(true)
	if f == nil {
		f = s.byTable()
	}
	if f != nil && field.Price {
		f.seenPaths = map[jsonpath.Path]bool{}
		for _, sample := range samples {
			for path, value := range leaves(sample.Object) {
				f.seenPaths[path] = f.seenPaths[path] || truthy(value)
			}
		}
	}
	return f
}

// Show returns the texts that the object's card would show.
func (f *Formula) Show(object gjson.Result) ([]string, error) {
	if f.seenPaths != nil && f.hasUnseenDiscount(object) {
		return nil, errUnlikeSamples
	}
	first, err := f.rules[0].show(object)
	for _, other := range f.rules[1:] {
		texts, problem := other.show(object)
		if problem != nil || !slices.Equal(texts, first) && f.field.Value(texts) != f.field.Value(first) {
			return nil, errUnlikeSamples
		}
	}
	return first, err
}

var discountName = regexp.MustCompile(`(?i)sale($|[^s])|special|promo|discount|offer|deal($|[^e])|reduc|markdown|rabat|percent_?off|(final|current|new|now)_?price`)

func (f *Formula) hasUnseenDiscount(object gjson.Result) bool {
	for path, value := range leaves(object) {
		if !f.seenPaths[path] && (value.Bool() || value.Float() != 0) && discountName.MatchString(string(path)) {
			return true
		}
	}
	return false
}

// firstLeaves yields the values that rules are sought in. A field that comes from a later value is read from the cards.
func firstLeaves(object gjson.Result) iter.Seq2[jsonpath.Path, gjson.Result] {
	const maxLeaves = 1000
	return func(yield func(jsonpath.Path, gjson.Result) bool) {
		count := 0
		for path, value := range leaves(object) {
			count++
			if !yield(path, value) || count == maxLeaves {
				return
			}
		}
	}
}

// truthy reports whether JavaScript takes the value for true.
func truthy(value gjson.Result) bool {
	return value.Type == gjson.True || value.Type == gjson.JSON || value.Str != "" || value.Num != 0
}

// A search looks for the rules of one field.
type search struct {
	field   Field
	samples []Sample
	values  []string // the field's value for each sample
}

func newSearch(samples []Sample, field Field) *search {
	s := &search{field: field, samples: samples}
	for _, sample := range samples {
		s.values = append(s.values, field.Value(sample.Shown))
	}
	return s
}

// seeds returns the indexes of a few samples with a value, to make guesses from: the first, the last and the longest.
func (s *search) seeds() []int {
	first := slices.IndexFunc(s.values, func(value string) bool { return value != "" })
	if first < 0 {
		return nil
	}
	last, longest := first, first
	for i, value := range s.values {
		if value != "" {
			last = i
		}
		if len(value) > len(s.values[longest]) {
			longest = i
		}
	}
	seeds := []int{first, last, longest}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// varied reports whether enough values differ from the commonest one that no rule gives them all by chance.
func varied(values []string) bool {
	const minOthers = 3
	counts, commonest := map[string]int{}, 0
	for _, value := range values {
		counts[value]++
		commonest = max(commonest, counts[value])
	}
	return len(values)-commonest >= minOthers
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
