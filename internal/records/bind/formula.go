package bind

import (
	"errors"
	"iter"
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
	// Single says that a card shows one text, so that of an array it can only show one element.
	Single bool
	// Number says that the texts are numbers as programs write them, so no spelling for people is tried.
	Number bool
	// Price has the formula refuse an object with a kind of discount that no sample had.
	Price bool
	// OneCurrency has the formula refuse an object in another currency, if all samples are in the same one.
	OneCurrency bool
	// Lookup has names for codes beyond those of the samples. It may be nil; see [FindLookup].
	Lookup *Lookup
}

// Formula derives a field's texts from the API's object. It holds every rule that fits the samples,
// and answers for a new object only if all those rules agree.
type Formula struct {
	field Field
	rules []rule
	// An object that fails a guard is unlike the samples in a way that no rule would notice.
	guards []guard
}

// A rule is one way to derive the texts.
type rule interface {
	show(object gjson.Result) ([]string, error)
	source() Source
}

// Source says where in the API's object a formula takes its texts from.
type Source struct {
	Path jsonpath.Path // of the value, or of the first of several
	// Restates is set if the texts only repeat values from the object's top level, as "12 comments" repeats 12.
	Restates bool
	IsCode   bool // the value is not shown, and only selects a text
	// Caption is the words before the value, such as "Sold by ", if the texts hold nothing else.
	Caption string
}

// errUnlikeSamples is for an object that is unlike the samples, so that only its card could tell the field's value.
var errUnlikeSamples = errors.New("the cards that were seen do not tell what this record's card shows")

// Find returns the formula that gives every sample its value, or nil.
func Find(samples []Sample, field Field) *Formula {
	s := newSearch(samples, field)
	f := s.byTemplate(true)
	if f == nil {
		f = s.byLookup()
	}
	if f == nil {
		f = s.byTable()
	}
	if f != nil && field.Price {
		f.guards = append(f.guards, noUnseenDiscount(samples))
	}
	if f != nil && field.OneCurrency {
		f.guards = append(f.guards, sameCurrency(samples)...)
	}
	return f
}

// Show returns the texts that the object's card would show.
func (f *Formula) Show(object gjson.Result) ([]string, error) {
	for _, admits := range f.guards {
		if !admits(object) {
			return nil, errUnlikeSamples
		}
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

// Source returns the source of the formula's plainest rule.
func (f *Formula) Source() Source {
	restating := slices.IndexFunc(f.rules, func(r rule) bool { return r.source().Restates })
	return f.rules[max(restating, 0)].source()
}

// HasFixedWord reports whether every rule writes the word by itself, whatever the object holds.
// "/teas/{id}" has the fixed word teas.
func (f *Formula) HasFixedWord(word string) bool {
	return !slices.ContainsFunc(f.rules, func(r rule) bool {
		t, isTemplate := r.(template)
		return !isTemplate || len(occurrences(strings.Join(t.literals, " "), word)) == 0
	})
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
