package transform

import (
	"errors"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Type is what a field's text is read as.
type Type string

// The types; docs/reference/fields.md says what each reads and gives.
const (
	Text     Type = "text"
	Int      Type = "int"
	Number   Type = "number"
	Money    Type = "money"
	Currency Type = "currency"
	Bool     Type = "bool"
	Date     Type = "date"
	DateTime Type = "datetime"
	URL      Type = "url"
	HTML     Type = "html"
	Markdown Type = "markdown"
	File     Type = "file"
)

// Types lists every type.
var Types = []Type{Text, Int, Number, Money, Currency, Bool, Date, DateTime, URL, HTML, Markdown, File}

func (t Type) numeric() bool { return t == Int || t == Number || t == Money }

func (t Type) temporal() bool { return t == Date || t == DateTime }

func (t Type) readsAddress() bool { return t == URL || t == File }

func (t Type) readsMarkup() bool { return t == HTML || t == Markdown }

// convert returns an input as a JSON value of the field's type, or null if the input turns out to be empty.
func (r *rule) convert(in input, o origin) (string, error) {
	switch {
	case in.kind == nested && r.Type == "":
		return in.text, nil
	case in.kind == nested && r.Type != Text:
		return "", errors.New("it is an object or an array; give the path of a value in it")
	case r.Type.numeric():
		return r.number(in)
	case r.Type.temporal():
		return r.moment(in, o.fetched)
	case r.Type == Currency:
		code, err := r.locale.Currency(in.text)
		return jsonpath.Quote(code), err
	case r.Type == Bool:
		yes, err := value.Bool(in.text)
		return strconv.FormatBool(yes), err
	case r.Type == Markdown:
		return toMarkdown(in, o.page)
	case r.Type.readsAddress():
		address := o.page.Resolve(in.text)
		if address == nil {
			return "", errors.New("it is no http or https address")
		}
		return jsonpath.Quote(address.String()), nil
	}
	return jsonpath.Quote(in.text), nil
}

func (r *rule) number(in input) (_ string, err error) {
	number, isMachineNumber := decimal.Decimal{}, false
	if in.kind == exact {
		number, isMachineNumber = value.MachineNumber(in.text)
	}
	switch {
	case isMachineNumber:
	case r.Type == Money:
		number, err = r.locale.Money(in.text)
	default:
		number, err = r.locale.Number(in.text)
	}
	if err == nil && r.Type == Int && !number.IsInteger() {
		err = errors.New("it is no whole number; use type number")
	}
	return number.String(), err
}

const wallClock = "2006-01-02T15:04:05"

func (r *rule) moment(in input, now time.Time) (string, error) {
	moment, err := r.locale.Moment(in.text, now)
	layout := wallClock
	if r.Type == Date {
		layout = time.DateOnly
	} else if moment.HasZone {
		layout = time.RFC3339
	}
	return jsonpath.Quote(moment.Format(layout)), err
}

// literal returns a value that a profile gives, as JSON.
func (r *rule) literal(text string) (string, error) {
	converted, err := r.convert(input{text, exact}, origin{page: blankPage(), fetched: time.Now()})
	if err != nil {
		return "", fmt.Errorf("it must be of the type %s, and %w", r.Type, err)
	}
	return converted, nil
}

// A bound is a field's min or max.
type bound struct {
	written string
	size    decimal.Decimal
}

func (r *rule) bound(written *string) (*bound, error) {
	switch {
	case written == nil:
		return nil, nil
	case r.Type == Bool || r.Type == Currency:
		return nil, fmt.Errorf("the type %s has no order; leave min and max out", r.Type)
	case r.Type.temporal():
		converted, err := r.literal(*written)
		if err != nil {
			return nil, err
		}
		return &bound{*written, r.size(converted)}, nil
	}
	size, isNumber := value.MachineNumber(*written)
	switch {
	case !isNumber:
		return nil, errors.New("it must be a number, such as 0.5")
	case !r.Type.numeric() && (!size.IsInteger() || size.IsNegative()):
		return nil, errors.New("it bounds the length of a text; for a number, give a type such as money")
	}
	return &bound{*written, size}, nil
}

// size is what bounds are compared with: a number itself, a moment's seconds, or the length of a text.
func (r *rule) size(converted string) decimal.Decimal {
	text := jsonpath.Text(gjson.Parse(converted))
	switch {
	case r.Type.numeric():
		return decimal.RequireFromString(text)
	case r.Type.temporal():
		for _, layout := range []string{time.DateOnly, wallClock, time.RFC3339} {
			if moment, err := time.Parse(layout, text); err == nil {
				return decimal.NewFromInt(moment.Unix())
			}
		}
	}
	return decimal.NewFromInt(int64(utf8.RuneCountInString(text)))
}

// boundsProblem says how a value breaks the field's bounds, or returns "".
func (r *rule) boundsProblem(converted string) string {
	under, over := "below", "above"
	if !r.Type.numeric() && !r.Type.temporal() {
		under, over = "shorter than", "longer than"
	}
	switch {
	case r.min != nil && r.size(converted).LessThan(r.min.size):
		return "it is " + under + " the min of " + r.min.written
	case r.max != nil && r.size(converted).GreaterThan(r.max.size):
		return "it is " + over + " the max of " + r.max.written
	}
	return ""
}
