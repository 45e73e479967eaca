package value

import (
	"errors"

	"github.com/shopspring/decimal"
)

const maxAmountText = 10_000

var (
	errNoAmount = errors.New("it holds no amount")
	errNoNumber = errors.New("it holds no number")
)

// Money returns the amount in a text: the first number that stands by a currency, or else the first.
// Percentages are passed over, and "free" is 0.
func (l Locale) Money(text string) (decimal.Decimal, error) {
	a, err := l.amounts(text, true)
	if err != nil {
		return decimal.Decimal{}, err
	}
	if a.saysFree() {
		return decimal.New(0, 0), nil
	}
	price := a.price()
	return price.value, price.err
}

// Number returns the first number in a text.
func (l Locale) Number(text string) (decimal.Decimal, error) {
	a, err := l.amounts(text, false)
	if err != nil {
		return decimal.Decimal{}, err
	}
	for i, t := range a.tokens {
		if t.kind == digits {
			first := a.figureAt(i)
			return first.value, first.err
		}
	}
	return decimal.Decimal{}, errNoNumber
}

// amounts is a tokenised text that is read for its numbers, with the currencies that it names.
type amounts struct {
	tokens
	locale Locale
	money  bool
	marks  []mark
}

// A figure is a number with what belongs to it: its sign, its magnitude and the currency on either side.
type figure struct {
	value         decimal.Decimal
	err           error
	zeros         int32 // the zeros that a word such as "million" added
	start, end    int
	before, after mark
}

func (l Locale) amounts(text string, money bool) (amounts, error) {
	ts, err := scan(text, maxAmountText)
	return amounts{tokens: ts, locale: l, money: money, marks: findMarks(ts)}, err
}

// price returns the first of the figures that are likeliest to be money.
func (a amounts) price() figure {
	best, bestRank := figure{err: errNoAmount}, 0
	for i := 0; i < len(a.tokens) && bestRank < bySureMark; i++ {
		if a.tokens[i].kind != digits {
			continue
		}
		f := a.figureAt(i)
		i = f.end - 1
		a.shareWithUpperEnd(&f)
		if rank := a.rank(f); rank > bestRank {
			best, bestRank = f, rank
		}
	}
	return best
}

// The ranks of a figure, from the least to the most like a price.
const (
	percentage = iota
	malformed
	inWord
	alone
	byDoubtfulMark
	bySureMark
)

func (a amounts) rank(f figure) int {
	before := a.at(f.start - 1)
	switch {
	case a.at(f.end).isSign("%‰"), a.at(f.end).text == "percent",
		before.isSign("%") && !a.at(f.start).spaced && a.at(f.start-2).kind != digits: // Turkish writes %20
		return percentage
	case f.before.isSure(), f.after.isSure():
		return bySureMark
	case f.before.found(), f.after.found():
		return byDoubtfulMark
	case f.err == errSeparators:
		return malformed
	case before.kind == word && !a.at(f.start).spaced && !isUnspaced(before.firstRune()):
		return inWord
	}
	return alone
}

// shareWithUpperEnd gives the lower end of a range the currency or magnitude that is written only after the upper end,
// as in "26-50 €" or "$5-10M".
func (a amounts) shareWithUpperEnd(low *figure) {
	if low.err != nil || a.at(low.end+1).kind != digits {
		return
	}
	_, between := amountWords().longest(a.tokens, low.end)
	if isRange := a.at(low.end).isSign(dashes+"~〜") || between != nil && between.to; !isRange {
		return
	}
	high := a.figureAt(low.end + 1)
	if !low.value.LessThan(high.value) {
		return
	}
	if magnified := low.value.Shift(high.zeros); low.zeros == 0 && magnified.LessThan(high.value) {
		low.value = magnified
	}
	low.after = high.after
}

// figureAt reads the figure whose first digits are at i.
func (a amounts) figureAt(i int) figure {
	n := a.numeralAt(i, a.money)
	f := figure{start: i, end: n.end}
	if a.opensFraction(i - 1) {
		f.start--
	}
	f.before = a.markBefore(f.start)
	exponent, end, err := a.exponentAt(n.end)
	point := a.locale.point
	if end > n.end {
		f.end, point = end, '.'
	}
	f.err = err
	if f.err == nil {
		f.value, f.err = n.value(point, a.money)
	}
	if f.err == nil {
		f.value = f.value.Shift(int32(exponent))
		a.addFraction(&f)
		a.magnify(&f)
	}
	f.after = a.markAfter(f.end)
	if a.money && f.err == nil {
		a.addCents(&f)
	}
	if f.err != nil {
		f.value = decimal.Decimal{}
	} else if a.isMinus(f.start-1, f.before) || f.before.found() && a.isMinus(f.before.start-1, mark{}) {
		f.value = f.value.Neg()
	}
	return f
}

func (a amounts) addFraction(f *figure) {
	if t := a.at(f.end); t.isSign("¼½¾") {
		f.value = f.value.Add(decimal.New(25*int64(t.firstRune()-'¼'+1), -2))
		f.end++
	}
}

// isMinus tells the sign of "-5" and "€-5" from the dashes of "5-10", "A-5", "Price:-5" and "Shirt - 5".
func (a amounts) isMinus(i int, currency mark) bool {
	dash, before := a.at(i), a.at(i-1)
	switch {
	case !dash.isSign("-–−"), before.kind == digits, before.isSign(dashes):
		return false
	case dash.text == "−":
		return true
	case a.at(i + 1).spaced:
		return false
	}
	afterOpener := before.isSign("([=~≈<>") || before.isSign(":") && !a.money
	return before.kind == nothing || dash.spaced || currency.found() || afterOpener
}

// addCents reads the hundredths of "99¢", "35€ 99", "19 zł 99 gr" and "$12 99".
func (a amounts) addCents(f *figure) {
	if f.value.Exponent() != 0 && !a.isCents(f.end) {
		return
	}
	i := f.end
	if f.after.found() {
		i = f.after.end
		if a.at(i).isSign(".") {
			i++
		}
	}
	next := a.at(i + 1)
	switch {
	case a.isCents(f.end):
		if !f.before.found() {
			f.value = f.value.Shift(-2)
		}
		return
	case !a.at(i).hasDigits(2, 2) || a.continues(i):
		return
	case !f.after.found():
		f.after = a.markAfter(i + 1)
		// A space alone marks cents only if the text holds nothing else, as in "$12 99" or "12 99 €".
		onlyAfterCurrency := f.before.found() && f.before.start == 0 && next.kind == nothing
		onlyBeforeCurrency := f.start == 0 && f.after.end == len(a.tokens)
		if !onlyAfterCurrency && !onlyBeforeCurrency {
			f.after = mark{}
			return
		}
	case a.isCents(i + 1):
	case a.at(i-1).text != "€" || f.before.found(): // only the euro sign is written in place of a decimal point
		return
	case a.markAfter(i + 1).found(), next.kind == word && a.at(i).spaced && !next.capitals: // "35€ 40€", "35€ 12 left"
		return
	}
	f.value, f.end = f.value.Add(decimal.New(int64(a.at(i).number()), -2)), i+1
}

func (a amounts) isCents(i int) bool {
	_, w := amountWords().longest(a.tokens, i)
	return w != nil && w.cents || a.at(i).text == "p" && a.locale.region == "GB"
}

// saysFree takes "Free!" and "Price: free", but not "Free shipping" or "Sugar free".
func (a amounts) saysFree() bool {
	for i, t := range a.tokens {
		if t.kind == digits {
			break
		}
		if t.kind != word || a.at(i-1).kind == word || a.at(i-1).isSign(dashes) && !t.spaced {
			continue
		}
		if end, w := amountWords().longest(a.tokens, i); w != nil && w.free {
			next := a.at(end)
			endsText := next.kind == nothing || next.isSign("!.*。)") && end+1 == len(a.tokens)
			beforeRemark := next.kind == sign && next.spaced && !isCurrencySign(next.firstRune()) && !next.isSign("&+") // "Free (limited)"
			return endsText || i == 0 && beforeRemark
		}
	}
	return false
}
