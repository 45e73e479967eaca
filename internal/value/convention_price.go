package value

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// PriceForm says how plainly a text is a price.
type PriceForm uint8

// The forms, from the least to the most like a price.
const (
	NoPrice        PriceForm = iota
	SaysFree                 // "Free"
	BareNumber               // "12.50"
	CaptionedPrice           // "From £5 a month"
	PlainPrice               // "£5"
)

// maxCaptionWords is how many words may stand around a price, as in "from £5 per month". A text with more is prose.
const maxCaptionWords = 4

// A LonePrice is a text that has at most one amount. A range, or an old price beside a new one, has the form [NoPrice].
type LonePrice struct {
	Form PriceForm

	text   amounts
	first  int    // the index of the amount's first digits
	figure figure // as it is read without a locale
}

// ParseLonePrice takes a text apart, to be read by [Convention.Amount] and [Convention.Currency].
func ParseLonePrice(text string) LonePrice {
	if len(text) >= maxPriceBytes {
		return LonePrice{}
	}
	a, _ := Locale{}.amounts(text, true) // the text is short enough
	p := LonePrice{text: a, first: slices.IndexFunc(a.tokens, isDigits)}
	if p.first < 0 {
		if a.saysFree() {
			p.Form = SaysFree
		}
		return p
	}
	p.figure = a.figureAt(p.first)
	f, words := p.figure, 0
	for i, t := range a.tokens {
		isCurrency := i >= f.before.start && i < f.before.end || i >= f.after.start && i < f.after.end
		switch {
		case i >= f.start && i < f.end, isCurrency:
		case t.kind == digits, t.isSign("%"), t.kind == word && i == f.end && !t.spaced: // the word may be a magnitude
			return LonePrice{}
		case t.kind == word:
			words++
		}
	}
	hasSureCurrency := f.before.isSure() || f.after.isSure()
	switch {
	case f.err != nil:
	case f.start == 0 && f.end == len(a.tokens) && len(a.marks) == 0:
		p.Form = BareNumber
	case words == 0 && hasSureCurrency, IsPrice(text):
		p.Form = PlainPrice
	case words <= maxCaptionWords && (hasSureCurrency || IsPrice(beforeRemark(text))):
		p.Form = CaptionedPrice
	}
	return p
}

// beforeRemark returns a text up to a bracket or a slash: "500 kr" of "500 kr (net)" and of "500 kr/kg".
func beforeRemark(text string) string {
	if at := strings.IndexAny(text, "(（/／"); at >= 0 {
		return strings.TrimSpace(text[:at])
	}
	return text
}

// Evidence returns what the price proves about the decimal separator.
func (p LonePrice) Evidence() Evidence {
	if p.Form < BareNumber {
		return Evidence{}
	}
	n := p.text.numeralAt(p.first, true)
	if len(n.separators) == 0 || n.isAmbiguous() {
		return Evidence{}
	}
	last := n.separators[len(n.separators)-1]
	if n.isWhole() {
		return Evidence{decimalPoint: last == ',', decimalComma: last == '.'}
	}
	return Evidence{decimalPoint: last == '.', decimalComma: last == ','}
}

// isAmbiguous reports whether the numeral's only separator may group thousands or begin a fraction, as in 1.299.
func (n numeral) isAmbiguous() bool {
	return len(n.separators) == 1 && (n.separators[0] == '.' || n.separators[0] == ',') && n.isWhole()
}

// Amount returns a price's amount, unless that is ambiguous. An attribute of the price's element may settle it.
func (c Convention) Amount(p LonePrice, attributes func() []string) (_ decimal.Decimal, ok bool) {
	if p.Form < BareNumber {
		return decimal.Decimal{}, p.Form == SaysFree
	}
	n := p.text.numeralAt(p.first, true)
	if !n.isAmbiguous() {
		return p.figure.value, true
	}
	separator, point := n.separators[0], c.locale().point
	p.text.locale.point = separator
	grouped, fraction := p.figure.value, p.text.figureAt(p.first).value
	hasEvidence := c.decimalPoint || c.decimalComma
	for _, attribute := range attributes() {
		if number, isNumber := MachineNumber(attribute); isNumber && (number.Equal(grouped) || number.Equal(fraction)) {
			return number, true
		}
	}
	switch {
	case point == separator:
		// Few prices have three decimals. It is likelier that the page's lang is wrong, unless more speaks for them.
		return fraction, hasEvidence || c.Stated.point != 0
	case point != 0:
		return grouped, true
	}
	// Where the currency is written first, as in $1,299, a comma before three digits groups thousands.
	return grouped, !hasEvidence && separator == ',' && p.figure.before.found()
}

// Currency returns the ISO 4217 code of a price's currency, or "". A sign that several currencies share is settled
// by a code in the text, as in "$5 CAD", by a code among the attributes, or by the region. Without any of those, it is "".
func (c Convention) Currency(p LonePrice, attributes func() []string) string {
	sign := p.figure.before
	if !sign.isSure() && p.figure.after.found() {
		sign = p.figure.after
	}
	if p.Form < CaptionedPrice || !sign.found() {
		return ""
	}
	for _, m := range p.text.marks {
		if len(m.currencies) == 1 && slices.Contains(sign.currencies, m.currencies[0]) {
			return m.currencies[0].code
		}
	}
	codes, region := attributes(), c.locale().region
	if language := c.locale().language; region == "" && (language == "" || language == "en") {
		region = "US" // as for a profile's field with no locale
	}
	inRegion := ""
	for _, candidate := range sign.currencies {
		if slices.Contains(codes, candidate.code) {
			return candidate.code
		} else if slices.Contains(candidate.regions, region) {
			inRegion = candidate.code
		}
	}
	return inRegion
}
