package bind

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/value"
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

// A piece is a place in a card's text that a slot could have filled.
type piece struct {
	from, to int
	slot
}

// These bound the number of combinations that are tried. The longest pieces are kept.
const (
	maxPieces = 24
	maxSlots  = 4
)

// guesses returns the templates that explain one of the seeds.
func (s *search) guesses() (all []template) {
	known := map[string]bool{}
	add := func(t template) {
		if text := t.String(); !known[text] {
			known[text] = true
			all = append(all, t)
		}
	}
	for _, seed := range s.seeds() {
		sample := s.samples[seed]
		shown, value := sample.Shown[0], s.field.Value(sample.Shown[:1])
		var pieces []piece
		for path, leaf := range firstLeaves(sample.Object) {
			for _, f := range formatsFor(path, leaf, shown, s.field.CleanMarkup) {
				text := f.write(leaf)
				if text == "" || s.field.Number && !f.plain {
					continue
				}
				if f.plain && value != "" && s.field.Value([]string{text}) == value { // the card may word it otherwise
					s.withArrays(template{literals: []string{"", ""}, slots: []slot{newSlot(path, f)}}, add)
				}
				for _, at := range occurrences(shown, text) {
					pieces = append(pieces, piece{at, at + len(text), newSlot(path, f)})
				}
			}
		}
		for _, p := range pieces {
			s.withArrays(templateAround(shown, []piece{p}), add)
		}
		slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
		pieces = pieces[:min(len(pieces), maxPieces)]
		slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.from, b.from) })
		combine(nil, pieces, func(chosen []piece) { add(templateAround(shown, chosen)) })
	}
	return all
}

// withArrays offers a template with one slot, and the same for every element if the slot is the first of an array.
func (s *search) withArrays(t template, offer func(template)) {
	offer(t)
	only := t.slots[0]
	if every, isFirst := everyElement(only.path); isFirst && !s.field.Single {
		t.slots = []slot{newSlot(every, only.format)}
		offer(t)
	}
}

// combine offers every choice of pieces that do not overlap. They are in the order of their starts.
func combine(chosen, pieces []piece, offer func([]piece)) {
	for i, p := range pieces {
		if len(chosen) == maxSlots || len(chosen) > 0 && p.from < chosen[len(chosen)-1].to {
			continue
		}
		longer := append(slices.Clip(chosen), p)
		offer(longer)
		combine(longer, pieces[i+1:], offer)
	}
}

// templateAround returns the template that has the pieces as its slots, and the rest of the text as its literals.
func templateAround(shown string, pieces []piece) (t template) {
	from := 0
	for _, p := range pieces {
		t.literals = append(t.literals, shown[from:p.from])
		t.slots = append(t.slots, p.slot)
		from = p.to
	}
	t.literals = append(t.literals, shown[from:])
	return t
}

// occurrences returns where a text stands in another as words and numbers of its own: 12 is not in 3125.
// A longer word may have an ending, as product has in /products/.
func occurrences(shown, text string) (places []int) {
	// A value that occurs more often is too short to mean anything. A stem is long enough not to start a word by chance.
	const maxOccurrences, minStem = 3, 4
	isStem := len(text) >= minStem && !strings.ContainsAny(text, "0123456789")
	joined := func(at int) bool {
		return at > 0 && at < len(shown) && charClass(shown[at-1]) != 0 && charClass(shown[at-1]) == charClass(shown[at])
	}
	for from := 0; len(places) < maxOccurrences; from++ {
		at := strings.Index(shown[from:], text)
		if at < 0 {
			break
		}
		from += at
		if !joined(from) && (!joined(from+len(text)) || isStem) {
			places = append(places, from)
		}
	}
	return places
}

// charClass returns 1 for an ASCII digit, 2 for an ASCII letter, and 0 for anything else.
func charClass(b byte) int {
	switch {
	case b >= '0' && b <= '9':
		return 1
	case b|0x20 >= 'a' && b|0x20 <= 'z':
		return 2
	}
	return 0
}

func cleaned(leaf gjson.Result) string { return value.Clean(jsonpath.Text(leaf)) }
