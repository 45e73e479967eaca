package browse

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A class is a kind of value. In either direction, amounts come before a text such as "ask us", and empty values last.
type class int

const (
	measured class = iota // a number, an amount or a time
	textual
	empty
)

// A position is a row's place in an order. Its JSON form is a cursor.
type position struct {
	Class  class   `json:"c"`
	Number float64 `json:"n,omitempty"`
	Text   []byte  `json:"t,omitempty"` // a collation key, or the digits of a number that a float cannot hold
	Key    string  `json:"k"`           // the record's, which breaks ties
}

// An order gives rows their positions by one column.
type order struct {
	column, companion string
	descending        bool
	locale            value.Locale
	collator          *collate.Collator
	buffer            collate.Buffer
}

func (s Selection) newOrder() *order {
	locale, _ := value.ParseLocale(s.Locale) // validated when the profile was loaded
	return &order{column: s.Sort, companion: s.companion(s.Sort), descending: s.Descending, locale: locale,
		collator: collate.New(language.Make(s.Locale), collate.Numeric)}
}

func (o *order) compare(a, b position) int {
	if a.Class != b.Class {
		return cmp.Compare(a.Class, b.Class)
	}
	byValue := cmp.Or(cmp.Compare(a.Number, b.Number), bytes.Compare(a.Text, b.Text))
	switch {
	case byValue == 0:
		return strings.Compare(a.Key, b.Key)
	case o.descending:
		return -byValue
	}
	return byValue
}

func (o *order) positionOf(row string) position {
	var key, own, companion gjson.Result
	for name, field := range gjson.Parse(row).ForEach {
		if name.Str == "_key" {
			key = field
		}
		if name.Str == o.column && o.column != "" {
			own = field
		} else if name.Str == o.companion && o.companion != "" {
			companion = field
		}
	}
	if companion.Type != gjson.Null {
		own = companion
	}
	if own.IsArray() {
		own = own.Get("0")
	}
	p := o.positionOfValue(strings.TrimSpace(jsonpath.Text(own)), own.Type == gjson.Number)
	p.Key = strings.Clone(key.Str) // a substring would keep its whole row in memory
	return p
}

// maxComparedRunes bounds the memory for a position. Texts that differ only later count as equal.
const maxComparedRunes = 100

func (o *order) positionOfValue(text string, isNumber bool) position {
	if text == "" {
		return position{Class: empty}
	}
	text = value.Shorten(text, maxComparedRunes)
	if isNumber || isMachineNumber(text) {
		number, _ := strconv.ParseFloat(text, 64) // infinite if it is out of range
		p := position{Number: min(max(number, -math.MaxFloat64), math.MaxFloat64)}
		if largestExact := float64(1 << 53); number >= largestExact {
			p.Text = []byte(text)
		}
		return p
	}
	if moment, isTime := value.Timestamp(text); isTime {
		return position{Number: float64(moment.UnixMilli())}
	}
	if value.IsPrice(text) {
		if amount, err := o.locale.Money(text); err == nil {
			return position{Number: amount.InexactFloat64()}
		}
	}
	o.buffer.Reset()
	return position{Class: textual, Text: bytes.Clone(o.collator.KeyFromString(&o.buffer, text))}
}

func isMachineNumber(text string) bool {
	_, is := value.MachineNumber(text)
	return is
}
