package value

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

// The functions in this file tell what a text is, for code that has to guess a field's meaning. They are stricter
// than the readers, such as [Locale.Money], which are told what a text is and pick the value out of any words.

const (
	// maxPriceBytes and maxDateBytes spare longer texts the cost of being scanned. A date may spell out its weekday.
	maxPriceBytes = 40
	maxDateBytes  = 64
	// maxCaptionRunes is how much may stand on either side of a [LoneNumber], as "Price from $" does.
	maxCaptionRunes = 12
)

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func isDigits(t token) bool { return t.kind == digits }

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// IsPrice reports whether a text is an amount with its currency and nothing else: "£5", "AED 19.50", "1.299,- Kč".
func IsPrice(text string) bool {
	if len(text) >= maxPriceBytes || !hasDigit(text) {
		return false
	}
	a, _ := Locale{}.amounts(text, true) // the text is short enough
	first := slices.IndexFunc(a.tokens, isDigits)
	if first < 0 || len(a.marks) == 0 && !strings.ContainsFunc(text, isCurrencySign) {
		return false
	}
	f := a.figureAt(first)
	// A page may give each part of a number an element of its own, which leaves spaces as in "12 . 99".
	end := f.end
	for a.at(end).kind == digits || a.at(end).isSign(".,'") || a.at(end).isSign(dashes) && a.at(end+1).kind != digits {
		end++
	}
	last := len(a.tokens)
	if last > end && a.at(last-1).isSign("*") { // the mark of a footnote
		last--
	}
	hasCents := f.err == nil && f.value.Exponent() == -2
	before, after := a.namesCurrency(0, f.start, hasCents), a.namesCurrency(end, last, false)
	inside := f.after.isSure() && f.after.end < f.end // 35€99
	return (before || f.start == 0) && (after || end == last) && (before || after || inside)
}

// namesCurrency reports whether the tokens from start to end are a currency and nothing else. With allowDoubtful, a
// name that has other meanings counts too.
func (a amounts) namesCurrency(start, end int, allowDoubtful bool) bool {
	if end > start && a.at(end-1).isSign(".") {
		end--
	}
	if end == start {
		return false
	}
	// Any currency sign counts, also after the initials of a country that the list lacks.
	const maxInitials = 3
	first := a.at(start)
	hasInitials := end == start+2 && first.kind == word && first.capitals && len(first.text) <= maxInitials
	if isCurrencySign(a.at(end-1).firstRune()) && (end == start+1 || hasInitials) {
		return true
	}
	at := a.markFrom(start)
	if at == len(a.marks) || a.marks[at].start != start || a.marks[at].end != end {
		return false
	}
	name := a.marks[at]
	lacksCapital := first.lowercase && name.inPrices != strings.ToLower(name.inPrices) // "10 ft" is no price in forints
	return name.isSure() || allowDoubtful || name.inPrices != "" && !lacksCapital
}

// IsPriceOrRange is [IsPrice], but also takes a range such as "US $36-40" or "5 – 9 €".
func IsPriceOrRange(text string) bool {
	if IsPrice(text) {
		return true
	}
	low, high, isRange := strings.Cut(strings.Replace(text, "–", "-", 1), "-")
	isEnd := func(end string) bool {
		return IsPrice(end) || hasDigit(end) && strings.Trim(end, "0123456789., ") == ""
	}
	return isRange && isEnd(low) && isEnd(high) && (IsPrice(low) || IsPrice(high))
}

// HasPrice reports whether a text is a price or mentions one, as "From £5" does.
func HasPrice(text string) bool { return strings.ContainsFunc(text, isCurrencySign) || IsPrice(text) }

var quantity = regexp.MustCompile(`^[\d\s.,:/-]+\pL{0,12}$`)

// IsQuantity reports whether a text is figures, with at most one word after them: "4.5", "3/5", "12 reviews".
func IsQuantity(text string) bool { return quantity.MatchString(text) }

// LoneNumber returns the only number in a short text, such as "£1,299.50" or "12 reviews". It reads just the
// digits, without a sign or a word such as "million", and the result's exponent keeps the written decimal places.
func LoneNumber(text string) (_ decimal.Decimal, ok bool) {
	first, last := strings.IndexFunc(text, isASCIIDigit), strings.LastIndexFunc(text, isASCIIDigit)
	if first < 0 || last-first > maxDigits || !isCaption(text[:first]) || !isCaption(text[last+1:]) {
		return decimal.Decimal{}, false
	}
	ts := split(Clean(text[first : last+1]))
	n := ts.numeralAt(0, false)
	number, err := n.value(0, true)
	return number, err == nil && n.end == len(ts)
}

func isASCIIDigit(r rune) bool { return r >= '0' && r <= '9' }

func isCaption(text string) bool { return utf8.RuneCountInString(text) <= maxCaptionRunes }

// The exponent is limited to two digits, because the number may be written out in full.
var machineNumber = regexp.MustCompile(`^[-+]?(\d{1,60}(\.\d{0,60})?|\.\d{1,60})([eE][-+]?\d\d?)?$`)

// MachineNumber reads a number as programs write it. In "1.250" the dot is a decimal point, whatever the locale.
func MachineNumber(text string) (_ decimal.Decimal, ok bool) {
	if !machineNumber.MatchString(text) {
		return decimal.Decimal{}, false
	}
	number, err := decimal.NewFromString(text)
	return number, err == nil
}

// IsDate reports whether a text is a date and nothing else, in any language: "3 May 2024", "01/02/24", "vor 3 Tagen".
// What is as likely to be something else does not count, such as the rating "4/5" or the title "Yesterday".
func IsDate(text string) bool { return dateKindOf(text) != noDate }

// IsRelativeTime reports whether a text counts from the present, as "3 days ago" does, or is a time with no day.
// A page writes such a text differently when it is read again later.
func IsRelativeTime(text string) bool {
	return timeOfDay.MatchString(text) || endsInAgo(text) || dateKindOf(text) == relativeDate
}

// endsInAgo also takes what the word lists cannot read, such as a vague count. But "3 ago" is a Spanish day in August.
func endsInAgo(text string) bool {
	const ago = " ago"
	return len(text) > len(ago) && strings.EqualFold(text[len(text)-len(ago):], ago) && !IsQuantity(text)
}

var timeOfDay = regexp.MustCompile(`^\d\d?:\d\d(:\d\d)?$`)

type dateKind uint8

const (
	noDate dateKind = iota
	calendarDate
	relativeDate
)

// anyDay stands in for the present where only the kind of a date matters.
var anyDay = time.Date(2024, time.June, 15, 12, 0, 0, 0, time.UTC)

func dateKindOf(text string) dateKind {
	switch {
	case len(text) > maxDateBytes:
		return noDate
	case endsInAgo(text) && len(text) <= len("about a few minutes ago"):
		return relativeDate
	case !hasDigit(text):
		return noDate
	}
	if _, ok := Timestamp(text); ok && strings.Contains(text, "-") { // a bare run of digits is likelier to be an id
		return calendarDate
	}
	ts := separateClock(hanToDigits(split(Clean(text))))
	matches := findMatches(ts)
	r := reading{tokens: ts, tags: make([]tag, len(ts)), now: anyDay}
	for _, c := range (Locale{}).candidates(matches) {
		r.tagIn(c.language, matches)
		if kind := r.dateKind(); kind != noDate {
			return kind
		}
	}
	return noDate
}

// dateKind tells what the whole text is in the language that it is tagged in.
func (r *reading) dateKind() dateKind {
	const maxUnknown = 1 // the name of a time zone, which is in no word list
	if r.unknown > maxUnknown {
		return noDate
	}
	_, spanErr := r.findSpan()
	numbers, hasYear, hasMonth := 0, false, false
	for i, t := range r.tokens {
		if t.kind == digits {
			numbers++
		}
		hasYear, hasMonth = hasYear || r.isYear(i), hasMonth || r.is(i, monthName)
	}
	m, err := r.moment()
	for i := range r.tokens {
		unusedNumber := err == nil && numbers > 2 && r.isNumber(i, 1, maxDateBytes)
		if r.isUnknownWord(i) || unusedNumber {
			return noDate
		}
	}
	switch {
	case spanErr == nil:
		return relativeDate
	case err != nil && !errors.Is(err, ErrAmbiguous):
		return noDate
	case hasMonth && (hasYear || !r.guessed), numbers >= 3, m.HasClock: // in some language, "13 Pro" is in December
		return calendarDate
	}
	return noDate
}
