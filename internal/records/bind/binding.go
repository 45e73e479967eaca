package bind

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Binding ties a field of the card to one value in the API's object. It is stored with a site's keys.
type Binding struct {
	Field  string        `json:"field"`
	Path   jsonpath.Path `json:"path"`
	Prefix string        `json:"prefix,omitempty"` // the card shows Prefix, the value, and Suffix
	Suffix string        `json:"suffix,omitempty"`
	Number bool          `json:"number,omitempty"` // the value is a JSON number
	// Scale is set if the card formats the value as an amount: 1, or 100 where the API counts cents.
	Scale int64 `json:"scale,omitempty"`
}

var scales = []int64{1, 100}

// Reversible returns the plainest binding that holds for every sample. Each sample shows one text for the field.
func Reversible(field string, samples []Sample) (best Binding, found bool) {
	seed := slices.IndexFunc(samples, func(s Sample) bool { return s.Shown[0] != "" })
	if seed < 0 {
		return Binding{}, false
	}
	for _, b := range bindingsFor(field, samples[seed]) {
		if (!found || b.distance() < best.distance()) && b.holds(samples) {
			best, found = b, true
		}
	}
	return best, found
}

// bindingsFor returns the bindings that explain one sample.
func bindingsFor(field string, sample Sample) (found []Binding) {
	shown := sample.Shown[0]
	_, showsAmount := value.LoneNumber(shown)
	for path, leaf := range leaves(sample.Object) {
		text := jsonpath.Text(leaf)
		if text == "" {
			continue
		}
		b := Binding{Field: field, Path: path, Number: leaf.Type == gjson.Number}
		if at := strings.LastIndex(shown, text); at >= 0 {
			inText := b
			inText.Prefix, inText.Suffix = shown[:at], shown[at+len(text):]
			found = append(found, inText)
		}
		if showsAmount && jsonpath.Valid(text) {
			for _, b.Scale = range scales {
				if b.explains(shown, text) {
					found = append(found, b)
				}
			}
		}
	}
	return found
}

// Exact reports whether the card's text and the API's value can each be had from the other, byte for byte.
func (b Binding) Exact() bool { return b.Scale == 0 }

// distance ranks bindings: first the very same text, then an amount, then a text with ever more around it.
// The same text has to come first, because a title with a number in it may pass for an amount.
func (b Binding) distance() int {
	if !b.Exact() {
		return 1
	}
	return 2 * len(b.Prefix+b.Suffix)
}

func (b Binding) holds(samples []Sample) bool {
	path, _ := b.Path.Compile() // it comes from a walk
	return !slices.ContainsFunc(samples, func(s Sample) bool { return !b.explains(s.Shown[0], jsonpath.Text(path.Get(s.Object))) })
}

// explains reports whether the text on a card stands for the API's value.
func (b Binding) explains(shown, apiValue string) bool {
	got, ok := b.Value(shown)
	return ok && (got == apiValue || !b.Exact() && sameNumber(got, apiValue))
}

// Value returns the API's value, given what the card shows.
func (b Binding) Value(shown string) (_ string, ok bool) {
	if b.Exact() {
		inner, hasPrefix := strings.CutPrefix(shown, b.Prefix)
		inner, hasSuffix := strings.CutSuffix(inner, b.Suffix)
		return inner, hasPrefix && hasSuffix && (!b.Number || jsonpath.Valid(inner))
	}
	amount, ok := value.LoneNumber(shown)
	if !b.Number && b.Scale == 1 {
		return amount.StringFixed(-amount.Exponent()), ok // in a JSON string, 24.50 is not 24.5
	}
	return amount.Mul(decimal.NewFromInt(b.Scale)).String(), ok
}

// Show returns what the card shows, given the API's object. Only an exact binding can tell.
func (b Binding) Show(object gjson.Result) (_ string, ok bool) {
	text := jsonpath.Text(b.Path.Get(object))
	return b.Prefix + text + b.Suffix, text != "" && b.Exact()
}

func sameNumber(a, b string) bool {
	x, xOK := value.MachineNumber(a)
	y, yOK := value.MachineNumber(b)
	return xOK && yOK && x.Equal(y)
}
