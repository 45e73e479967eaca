package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Slot ties a value in a list's URL to one in the recipe's request, so that the recipe can be reused for other lists.
// If /shop/hats calls /api?category=hats, a slot from path.2 to query.category lets it serve /shop/shoes too.
type Slot struct {
	From   Place  `json:"from"`
	At     Place  `json:"at,omitzero"` // the zero value if the request does not depend on it
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
	As     string `json:"as,omitempty"` // see [convert]
	// Kinds has the kinds of character (see [kindsOf]) that the page was seen to pass on unchanged.
	// It may rewrite any other kind, such as - to a space.
	Kinds string `json:"kinds,omitempty"`
}

// Place is a leaf, or one of the numbers and dates in it.
type Place struct {
	Leaf   string `json:"leaf"`
	Figure int    `json:"figure,omitempty"` // which number or date, from 1; 0 is the whole leaf
}

var (
	numberOrDate = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:.]+Z?)?|\d+(\.\d+)?`)
	// slotForms are the forms in which a page may pass on a value from its URL. The empty form is the value as it is.
	slotForms = []string{"", "cents", "unix", "unix_ms"}
)

// convert writes a value in one of the slotForms. It returns "" if the value is not of the right kind.
func convert(text, form string) string {
	day, dayErr := time.Parse(time.DateOnly, text)
	amount, amountErr := decimal.NewFromString(numberOrDate.FindString(text))
	switch {
	case form == "":
		return text
	case form == "cents" && amountErr == nil && numberOrDate.FindString(text) == text:
		return amount.Shift(2).String()
	case form == "unix" && dayErr == nil:
		return strconv.FormatInt(day.Unix(), 10)
	case form == "unix_ms" && dayErr == nil:
		return strconv.FormatInt(day.UnixMilli(), 10)
	}
	return ""
}

// leafValues are a request's innermost leaves that have a name of their own, by address.
type leafValues map[string]string

func valuesOf(request message.Request) leafValues {
	found := leafValues{}
	for _, l := range leaf.Flat(leaf.Of(request)) {
		isInnermost := len(l.Inside) == 0 || l.Inside[0].Piece
		if isInnermost && !l.Piece && !leaf.Within(l.Address, "header.Referer") {
			found[l.Address] = l.Value
		}
	}
	return found
}

// urlValuesOf takes a list's URL apart. That includes the fragment, which a single-page app may read as a route.
func urlValuesOf(address string) leafValues {
	address, fragment, _ := strings.Cut(address, "#")
	found := valuesOf(message.Request{URL: address})
	if !strings.Contains(fragment, "?") && strings.Contains(fragment, "=") {
		fragment = "?" + fragment
	}
	for at, value := range valuesOf(message.Request{URL: message.Origin(address) + "/" + fragment}) {
		found["fragment."+at] = value
	}
	return found
}

func (v leafValues) at(place Place) string {
	if place.Figure == 0 {
		return v[place.Leaf]
	}
	figures := numberOrDate.FindAllString(v[place.Leaf], -1)
	if place.Figure > len(figures) {
		return ""
	}
	return figures[place.Figure-1]
}

// differences returns the places where two requests differ. Where only numbers or dates differ within a leaf,
// as in 0-500 and 500-1000, each of them is a place.
func differences(one, other leafValues) (places []Place) {
	both := maps.Clone(one)
	maps.Copy(both, other)
	for _, address := range slices.Sorted(maps.Keys(both)) {
		was, is := one[address], other[address]
		if !slices.Equal(numberOrDate.Split(was, -1), numberOrDate.Split(is, -1)) {
			places = append(places, Place{Leaf: address})
			continue
		}
		for i := range numberOrDate.FindAllString(was, -1) {
			if place := (Place{address, i + 1}); one.at(place) != other.at(place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// SlotsBetween returns the slots that would turn one list's recipe into another's, or nil. They are a guess.
func SlotsBetween(address string, r Recipe, otherAddress string, other Recipe) (slots []Slot) {
	first, err := r.Ask(Position{}, nil)
	otherFirst, otherErr := other.Ask(Position{}, nil)
	if err != nil || otherErr != nil || message.Origin(address) != message.Origin(otherAddress) {
		return nil
	}
	variables, otherVariables := urlValuesOf(address), urlValuesOf(otherAddress)
	sent, otherSent := valuesOf(first), valuesOf(otherFirst)
	affectsRequest := false
	for _, from := range differences(variables, otherVariables) {
		if variables.at(from) == "" || otherVariables.at(from) == "" {
			return nil
		}
		slots = append(slots, Slot{From: from, Kinds: kindsOf(variables.at(from) + otherVariables.at(from))})
		for _, at := range differences(sent, otherSent) {
			if slot, ok := slotFor(variables.at(from), otherVariables.at(from), sent.at(at), otherSent.at(at)); ok {
				slot.From, slot.At = from, at
				slots = append(slots, slot)
				affectsRequest = true
			}
		}
	}
	if !affectsRequest {
		return nil
	}
	return slots
}

// kindsOf reduces a text to its kinds of character: A for any capital, é for any other letter beyond ASCII,
// and each punctuation mark for itself. Small ASCII letters and digits are dropped, since no page rewrites them.
func kindsOf(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			return 'A'
		case r > unicode.MaxASCII && unicode.IsLetter(r):
			return 'é'
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return -1
		}
		return r
	}, text)
}

// slotFor finds a prefix, suffix and form that turn value into text, and otherValue into otherText.
func slotFor(value, otherValue, text, otherText string) (Slot, bool) {
	const digits = "0123456789"
	for _, form := range slotForms {
		was, is := convert(value, form), convert(otherValue, form)
		for at := 0; was != "" && at+len(was) <= len(text); at++ {
			slot := Slot{Prefix: text[:at], Suffix: text[at+len(was):], As: form}
			inNumber := strings.TrimRight(slot.Prefix, digits) != slot.Prefix || strings.TrimLeft(slot.Suffix, digits) != slot.Suffix
			if text[at:at+len(was)] == was && otherText == slot.Prefix+is+slot.Suffix && !inNumber {
				return slot, true
			}
		}
	}
	return Slot{}, false
}

// Retarget turns the recipe for the list at one URL into the recipe for the list at another.
// It reports false unless the slots account for every difference between the two URLs.
func (r Recipe) Retarget(slots []Slot, from, to string) (Recipe, bool) {
	variables := urlValuesOf(to)
	lacksSlot := func(place Place) bool {
		return !slices.ContainsFunc(slots, func(slot Slot) bool { return slot.From == place || slot.From == Place{Leaf: place.Leaf} })
	}
	if message.Origin(from) != message.Origin(to) || slices.ContainsFunc(differences(urlValuesOf(from), variables), lacksSlot) {
		return r, false
	}
	r = r.Clone()
	for _, slot := range slots {
		value := convert(variables.at(slot.From), slot.As)
		if value == "" || !slot.accepts(value) {
			return r, false
		}
		if slot.At.Leaf != "" && r.set(slot.At, slot.Prefix+value+slot.Suffix) != nil {
			return r, false
		}
	}
	if page, _, _ := strings.Cut(from, "#"); r.Headers["Referer"] == page {
		r.Headers["Referer"], _, _ = strings.Cut(to, "#")
	}
	if r.Base == from {
		r.Base = to
	}
	return r, true
}

// accepts reports whether a value has only kinds of character that the page is known to pass on.
// [SlotsBetween] makes one slot without a target for each value of the URL, and only that slot has Kinds.
func (s Slot) accepts(value string) bool {
	hasKinds := s.At.Leaf == "" && s.From.Figure == 0
	return !hasKinds || strings.Trim(kindsOf(value), s.Kinds) == ""
}

func (r *Recipe) set(place Place, value string) (err error) {
	if place.Figure > 0 {
		text := valuesOf(r.Request)[place.Leaf]
		figures := numberOrDate.FindAllStringIndex(text, -1)
		if place.Figure > len(figures) {
			return ErrNoLeaf
		}
		bounds := figures[place.Figure-1]
		value = text[:bounds[0]] + value + text[bounds[1]:]
	}
	r.Request, err = leaf.Set(r.Request, place.Leaf, value)
	return err
}
