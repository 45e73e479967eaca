package record

import (
	"math/big"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Binding ties a field of the card to a value in the API's object.
type Binding struct {
	Field  string        `json:"field"`
	Path   jsonpath.Path `json:"path"`
	Prefix string        `json:"prefix,omitempty"` // the card shows Prefix, the value, and Suffix
	Suffix string        `json:"suffix,omitempty"`
	Number bool          `json:"number,omitempty"` // the value is a JSON number
	// Scale is set if the card formats the value as an amount: 1, or 100 where the API counts pence.
	Scale int64 `json:"scale,omitempty"`
}

// exact reports whether each side can be had from the other, byte for byte.
func (b Binding) exact() bool { return b.Scale == 0 }

// distance is how much it takes to get from the value to what the card shows. A title with a number in it
// may pass for an amount, so the very same text comes before that.
func (b Binding) distance() int {
	if !b.exact() {
		return 1
	}
	return 2 * len(b.Prefix+b.Suffix)
}

// Bind returns the bindings that hold for every pair of a card and its object.
func Bind(pairs []Raw) []Binding {
	var bindings []Binding
	tried := map[string]bool{}
	for _, pair := range pairs {
		gjson.Parse(pair.Card).ForEach(func(field, shown gjson.Result) bool {
			if tried[field.Str] || shown.Type != gjson.String {
				return true
			}
			tried[field.Str] = true
			var best Binding
			for _, b := range guesses(field.Str, shown.Str, gjson.Parse(pair.JSON)) {
				if (best.Path == "" || b.distance() < best.distance()) && b.holds(pairs) {
					best = b
				}
			}
			if best.Path != "" {
				bindings = append(bindings, best)
			}
			return true
		})
	}
	return bindings
}

func guesses(field, shown string, object gjson.Result) []Binding {
	var found []Binding
	jsonpath.Walk(object, func(path jsonpath.Path, value gjson.Result) bool {
		text := jsonpath.Text(value)
		if value.Type == gjson.JSON || text == "" {
			return true
		}
		b := Binding{Field: field, Path: path, Number: value.Type == gjson.Number}
		if at := strings.LastIndex(shown, text); at >= 0 {
			inText := b
			inText.Prefix, inText.Suffix = shown[:at], shown[at+len(text):]
			found = append(found, inText)
		}
		if _, ok := amountIn(shown); ok && jsonpath.Valid(text) {
			for _, b.Scale = range []int64{1, 100} {
				if b.explains(shown, text) {
					found = append(found, b)
				}
			}
		}
		return true
	})
	return found
}

func (b Binding) holds(pairs []Raw) bool {
	path, _ := b.Path.Compile()
	for _, pair := range pairs {
		shown := gjson.Get(pair.Card, gjson.Escape(b.Field))
		if shown.Exists() && !b.explains(shown.Str, jsonpath.Text(path.Get(gjson.Parse(pair.JSON)))) {
			return false
		}
	}
	return true
}

// explains reports whether a card shows the API's value.
func (b Binding) explains(shown, value string) bool {
	got, ok := b.valueOf(shown)
	return ok && (got == value || !b.exact() && sameNumber(got, value))
}

// valueOf is the API's value, given what the card shows.
func (b Binding) valueOf(shown string) (string, bool) {
	if b.exact() {
		inner, hasPrefix := strings.CutPrefix(shown, b.Prefix)
		inner, hasSuffix := strings.CutSuffix(inner, b.Suffix)
		return inner, hasPrefix && hasSuffix && (!b.Number || jsonpath.Valid(inner))
	}
	amount, ok := amountIn(shown)
	if !ok {
		return "", false
	}
	amount.Mul(amount, big.NewRat(b.Scale, 1))
	digits, _ := amount.FloatPrec()
	if !b.Number && b.Scale == 1 {
		digits = len(amountShape.FindStringSubmatch(shown)[2]) // in a string, 24.50 is not 24.5
	}
	return amount.FloatString(digits), true
}

func (s Scheme) toJSON(card string) string {
	var object jsonpath.Object
	for _, b := range s.Bindings {
		shown := gjson.Get(card, gjson.Escape(b.Field))
		value, ok := b.valueOf(shown.Str)
		if !ok || !shown.Exists() || b.Path != jsonpath.Root.Key(b.Path.Name()) {
			continue
		}
		if !b.Number {
			value = jsonpath.Quote(value)
		}
		object.Add(b.Path.Name(), value)
	}
	return object.String()
}

func (s Scheme) toCard(raw string) string {
	var card jsonpath.Object
	for _, b := range s.Bindings {
		if value := jsonpath.Text(b.Path.Get(gjson.Parse(raw))); value != "" && b.exact() {
			card.Add(b.Field, jsonpath.Quote(b.Prefix+value+b.Suffix))
		}
	}
	return card.String()
}

var amountShape = regexp.MustCompile(`^\D{0,12}?(\d{1,3}(?:[.,'\s\x{a0}\x{202f}]\d{3})+|\d+)(?:[.,](\d\d?))?\D{0,12}$`)

// amountIn reads the one number in a short text such as "£1,299.50" or "1.299,50 €".
func amountIn(text string) (*big.Rat, bool) {
	found := amountShape.FindStringSubmatch(text)
	if found == nil {
		return nil, false
	}
	units := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, found[1])
	return new(big.Rat).SetString(units + "." + found[2] + "0")
}

func sameNumber(a, b string) bool {
	if strings.ContainsAny(b, "eE") {
		return false // an exponent may be too large to work out
	}
	x, xOK := new(big.Rat).SetString(a)
	y, yOK := new(big.Rat).SetString(b)
	return xOK && yOK && x.Cmp(y) == 0
}
