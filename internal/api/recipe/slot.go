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

// Slot ties a value in a list's address to one in the recipe's request, so that the recipe can serve other lists.
type Slot struct {
	From   Place  `json:"from"`
	At     Place  `json:"at,omitzero"` // the zero value if the request does not depend on it
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
	As     string `json:"as,omitempty"` // see [convert]
	// Kinds are those of the characters that the slot has been seen to pass on. A page may rewrite any other, as - to a space.
	Kinds string `json:"kinds,omitempty"`
}

// Place is a leaf, or one of the numbers and dates in it.
type Place struct {
	Leaf   string `json:"leaf"`
	Figure int    `json:"figure,omitempty"` // from 1
}

var (
	figure = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:.]+Z?)?|\d+(\.\d+)?`)
	// The ways in which a page hands a value of its address on.
	slotForms = []string{"", "cents", "unix", "unix_ms"}
)

// convert returns "" for a value that the form does not take.
func convert(text, form string) string {
	day, notDay := time.Parse(time.DateOnly, text)
	amount, notAmount := decimal.NewFromString(figure.FindString(text))
	switch {
	case form == "":
		return text
	case form == "cents" && notAmount == nil && figure.FindString(text) == text:
		return amount.Shift(2).String()
	case form == "unix" && notDay == nil:
		return strconv.FormatInt(day.Unix(), 10)
	case form == "unix_ms" && notDay == nil:
		return strconv.FormatInt(day.UnixMilli(), 10)
	}
	return ""
}

// values are the innermost leaves that have a name of their own, by address.
type values map[string]string

func valuesOf(request message.Request) values {
	found := values{}
	for _, l := range leaf.Flat(leaf.Of(request)) {
		if !l.Piece && !leaf.Within(l.Address, "header.Referer") && (len(l.Inside) == 0 || l.Inside[0].Piece) {
			found[l.Address] = l.Value
		}
	}
	return found
}

// variablesOf takes a list's address apart. A script may read its fragment as another address.
func variablesOf(address string) values {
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

func (v values) at(place Place) string {
	if place.Figure == 0 {
		return v[place.Leaf]
	}
	figures := figure.FindAllString(v[place.Leaf], -1)
	if place.Figure > len(figures) {
		return ""
	}
	return figures[place.Figure-1]
}

// differences returns the places where two requests differ: in 0-500 and 500-1000, the two numbers.
func differences(old, fresh values) (places []Place) {
	both := maps.Clone(old)
	maps.Copy(both, fresh)
	for _, address := range slices.Sorted(maps.Keys(both)) {
		was, is := old[address], fresh[address]
		if !slices.Equal(figure.Split(was, -1), figure.Split(is, -1)) {
			places = append(places, Place{Leaf: address})
			continue
		}
		for i := range figure.FindAllString(was, -1) {
			if place := (Place{address, i + 1}); old.at(place) != fresh.at(place) {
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
	variables, otherVariables := variablesOf(address), variablesOf(otherAddress)
	sent, otherSent := valuesOf(first), valuesOf(otherFirst)
	used := false
	for _, from := range differences(variables, otherVariables) {
		if variables.at(from) == "" || otherVariables.at(from) == "" {
			return nil
		}
		slots = append(slots, Slot{From: from, Kinds: kindsOf(variables.at(from) + otherVariables.at(from))})
		for _, at := range differences(sent, otherSent) {
			if slot, ok := explain(variables.at(from), otherVariables.at(from), sent.at(at), otherSent.at(at)); ok {
				slot.From, slot.At = from, at
				slots = append(slots, slot)
				used = true
			}
		}
	}
	if !used {
		return nil
	}
	return slots
}

// kindsOf returns the characters of a text, with A for any capital and é for any other letter beyond ASCII, and
// without small letters and digits.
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

// explain finds the one way to write two values that gives two texts.
func explain(value, otherValue, text, otherText string) (Slot, bool) {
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

// Move returns the recipe for another list, if that one's address differs only in what the slots take from it.
func (r Recipe) Move(slots []Slot, from, to string) (Recipe, bool) {
	variables := variablesOf(to)
	if message.Origin(from) != message.Origin(to) || slices.ContainsFunc(differences(variablesOf(from), variables), func(place Place) bool {
		return !slices.ContainsFunc(slots, func(slot Slot) bool { return slot.From == place || slot.From == Place{Leaf: place.Leaf} })
	}) {
		return r, false
	}
	r = r.Clone()
	for _, slot := range slots {
		value := convert(variables.at(slot.From), slot.As)
		unlike := slot.At.Leaf == "" && slot.From.Figure == 0 && strings.Trim(kindsOf(value), slot.Kinds) != ""
		if value == "" || unlike || slot.At.Leaf != "" && r.set(slot.At, slot.Prefix+value+slot.Suffix) != nil {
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

func (r *Recipe) set(place Place, value string) (err error) {
	if place.Figure > 0 {
		text := valuesOf(r.Request)[place.Leaf]
		figures := figure.FindAllStringIndex(text, -1)
		if place.Figure > len(figures) {
			return ErrNoLeaf
		}
		value = text[:figures[place.Figure-1][0]] + value + text[figures[place.Figure-1][1]:]
	}
	r.Request, err = leaf.Set(r.Request, place.Leaf, value)
	return err
}
