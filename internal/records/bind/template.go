package bind

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A template is a text with slots for the object's values, such as "/item/{id}".
type template struct {
	literals  []string // before, between and after the slots
	slots     []slot
	otherwise func(gjson.Result) ([]string, error) // for an object that lacks a value; may be nil
	misspelt  int                                  // for how many samples it gives the right value in another spelling than the card's
}

// A slot is a value of the object, written in some way.
type slot struct {
	path     jsonpath.Path
	compiled jsonpath.Compiled
	format
}

func newSlot(path jsonpath.Path, f format) slot {
	compiled, _ := path.Compile() // it comes from a walk
	return slot{path, compiled, f}
}

func (s slot) texts(object gjson.Result) (texts []string) {
	var room [1]gjson.Result // spares most slots an allocation
	for _, found := range s.compiled.AppendAll(room[:0], object) {
		if text := s.write(found); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// fill returns the texts, and how many slots the object has no value for.
func (t template) fill(object gjson.Result) (texts []string, lacking int) {
	texts = []string{t.literals[0]}
	for i, s := range t.slots {
		values := s.texts(object)
		if len(values) == 0 {
			lacking++
			continue
		}
		for n := range values { // a slot has several values only if it is the template's only slot
			values[n] = texts[0] + values[n] + t.literals[i+1]
		}
		texts = values
	}
	return texts, lacking
}

func (t template) show(object gjson.Result) ([]string, error) {
	switch texts, lacking := t.fill(object); {
	case lacking == 0:
		return texts, nil
	case t.otherwise != nil:
		return t.otherwise(object)
	case lacking < len(t.slots):
		return nil, errUnlikeSamples
	}
	return nil, nil
}

func (t template) String() string {
	text := t.literals[0]
	for i, s := range t.slots {
		text += "{" + string(s.path) + " " + s.name + "}" + t.literals[i+1]
	}
	return text
}

func (t template) source() Source {
	addsMeaning := func(s slot) bool {
		top := jsonpath.Root.Key(s.path.Name())
		return s.converts || s.path != top && s.path != top.Every()
	}
	return Source{Path: t.slots[0].path, Restates: !slices.ContainsFunc(t.slots, addsMeaning), Caption: t.caption()}
}

// caption returns the [Source.Caption]. A prefix that touches the value, as in "SKU-12", is a part of it.
func (t template) caption() string {
	before := t.literals[0]
	isSetApart := strings.HasSuffix(before, " ") || strings.HasSuffix(before, ":")
	if len(t.slots) == 1 && t.literals[1] == "" && hasLetter(before) && isSetApart {
		return before
	}
	return ""
}

// isBareValue reports whether the template is one value and nothing else.
func (t template) isBareValue() bool { return len(t.slots) == 1 && t.literals[0]+t.literals[1] == "" }

func (t template) rare() bool {
	return slices.ContainsFunc(t.slots, func(s slot) bool { return s.rare })
}

// byTemplate tries the guesses in groups, the plainest first. The formula is made of the first group that has a
// convincing rule. With mayBranch, a second template may cover the samples that lack the first one's value.
func (s *search) byTemplate(mayBranch bool) *Formula {
	guesses := s.guesses()
	for _, inGroup := range []func(template) bool{
		func(t template) bool { return t.isBareValue() && !t.rare() },
		func(t template) bool { return !t.rare() },
		template.rare,
	} {
		f, proved := &Formula{field: s.field}, false
		for _, t := range guesses {
			if !inGroup(t) {
				continue
			}
			if holds, convincing := s.try(&t, mayBranch); holds {
				f.rules = append(f.rules, t)
				proved = proved || convincing
			}
		}
		if proved {
			// The first rule's spelling is the one that is shown, so it should be the cards' own.
			slices.SortStableFunc(f.rules, func(a, b rule) int { return cmp.Compare(a.(template).misspelt, b.(template).misspelt) })
			return f
		}
	}
	return nil
}

// try checks a template on every sample, and learns what the cards show where it cannot be filled.
// A template is convincing if it holds by more than chance: a field that is always 1 matches any value that is always 1.
func (s *search) try(t *template, mayBranch bool) (holds, convincing bool) {
	var rest []Sample
	var values, shown []string
	for i, sample := range s.samples {
		texts, lacking := t.fill(sample.Object)
		if lacking > 0 {
			rest = append(rest, sample)
			continue
		}
		if !slices.Equal(texts, sample.Shown) {
			t.misspelt++
			if s.field.Value(texts) != s.values[i] {
				return false, false
			}
		}
		values = append(values, s.values[i])
		shown = append(shown, strings.Join(sample.Shown, "\n"))
	}
	exact := t.misspelt == 0
	// A template with literals that gives only the same values, and not the same texts, may fit a constant by chance.
	if len(values) == 0 || !exact && !t.isBareValue() && !varied(values) {
		return false, false
	}
	if len(rest) > 0 {
		t.otherwise = newSearch(rest, s.field).fallback(mayBranch)
		if t.otherwise == nil {
			return false, false
		}
	}
	const maxChanceDigits = 3 // a longer number, or a word, is not in the object by coincidence
	constant := len(slices.Compact(shown)) == 1
	distinctive := t.isBareValue() && (hasLetter(shown[0]) || len(shown[0]) > maxChanceDigits)
	return true, varied(values) || exact && (!constant || distinctive)
}

// fallback returns the rule for samples that lack a template's value. Their cards may show nothing, a fixed notice
// such as "Price on request", or another value.
func (s *search) fallback(mayBranch bool) func(gjson.Result) ([]string, error) {
	first := s.samples[0].Shown
	constant := len(slices.Compact(slices.Clone(s.values))) == 1
	if constant && (s.values[0] == "" || !strings.ContainsFunc(strings.Join(first, ""), unicode.IsDigit)) {
		return func(gjson.Result) ([]string, error) { return first, nil }
	}
	if !mayBranch {
		return nil
	}
	if f := s.byTemplate(false); f != nil {
		return f.Show
	}
	return nil
}
