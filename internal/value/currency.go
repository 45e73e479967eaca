package value

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

var (
	errNoCurrency     = errors.New("it names no currency")
	errSharedCurrency = errors.New("its currency sign is used by several countries; set locale")
)

// Currency returns the ISO 4217 code of the currency that a text names, preferring the one beside its amount.
// A sign that several currencies share is decided by the locale's region.
func (l Locale) Currency(text string) (string, error) {
	a, err := l.amounts(text, true)
	if err != nil {
		return "", err
	}
	price := a.price()
	chosen := price.before
	if !chosen.isSure() && price.after.found() {
		chosen = price.after
	}
	for _, m := range a.marks {
		isWholeText := m.start == 0 && (m.end == len(a.tokens) || m.end+1 == len(a.tokens) && a.at(m.end).isSign("."))
		if !chosen.found() && (m.isSure() || isWholeText) {
			chosen = m
		}
	}
	if !chosen.found() {
		return "", errNoCurrency
	}
	for _, m := range a.marks { // the code in "$5 CAD" says which dollar, unless it has an amount of its own
		hasOwnAmount := m != price.before && m != price.after && (a.at(m.start-1).kind == digits || a.at(m.end).kind == digits)
		if len(m.currencies) == 1 && !hasOwnAmount && slices.Contains(chosen.currencies, m.currencies[0]) {
			return m.currencies[0].code, nil
		}
	}
	return chosen.in(l.region)
}

type currency struct {
	code    string
	regions []string
}

// A currencyName is a code, sign or word.
type currencyName struct {
	currencies []*currency
	usual      string // the code that holds where the region does not decide
	capitals   bool   // it counts only in capitals, as TRY and KM do
	doubtful   bool   // it has other meanings too, and counts only beside a number
	inPrices   string // for a doubtful name that is usual in prices, how it is spelt there
}

func (name *currencyName) in(region string) (string, error) {
	for _, c := range name.currencies {
		if len(name.currencies) == 1 || slices.Contains(c.regions, region) {
			return c.code, nil
		}
	}
	if name.usual == "" {
		return "", errSharedCurrency
	}
	return name.usual, nil
}

//go:embed currencies.txt
var currencyList string

var currencyNames = sync.OnceValue(func() phrasebook[currencyName] {
	book := phrasebook[currencyName]{}
	for head, names := range lines(currencyList) {
		switch head[0] {
		case "doubtful":
			for _, text := range names {
				book.add(phrase(text)).doubtful = true
			}
			continue
		case "price":
			for _, text := range names {
				book.add(phrase(text)).inPrices = text
			}
			continue
		}
		c := &currency{code: head[0], regions: head[1:]}
		for _, text := range append([]string{c.code}, names...) {
			text, usual := strings.CutSuffix(text, "*")
			if text == "" {
				continue
			}
			ts := phrase(text)
			name := book.add(ts)
			if !slices.Contains(name.currencies, c) {
				name.currencies = append(name.currencies, c)
			}
			name.capitals = text == strings.ToUpper(text)
			name.doubtful = len(ts) == 1 && ts[0].kind == word && utf8.RuneCountInString(ts[0].text) <= 2
			if usual {
				name.usual = c.code
			}
		}
	}
	return book
})

// A mark is a currency's code, sign or word at its place in a text. Its zero value stands for no currency.
type mark struct {
	*currencyName
	start, end int
}

func (m mark) found() bool  { return m.currencyName != nil }
func (m mark) isSure() bool { return m.found() && !m.doubtful }

func findMarks(ts tokens) (marks []mark) {
	for i := 0; i < len(ts); i++ {
		if ts[i].kind == digits {
			continue
		}
		if end, name := currencyNames().longest(ts, i); name != nil && (!name.capitals || ts[i].capitals) {
			marks = append(marks, mark{name, i, end})
			i = end - 1
		}
	}
	return marks
}

// markFrom returns the index of the first mark that begins at i or later.
func (a amounts) markFrom(i int) int {
	index, _ := slices.BinarySearchFunc(a.marks, i, func(m mark, i int) int { return m.start - i })
	return index
}

// markBefore returns the currency that leads to the figure at start, as in "$5", "Rs. 5" and "€ -5".
func (a amounts) markBefore(start int) mark {
	index := a.markFrom(start) - 1
	if index < 0 {
		return mark{}
	}
	m := a.marks[index]
	i := m.end
	for _, signs := range [...]string{".", ":", "+" + dashes} {
		if i < start && a.at(i).isSign(signs) {
			i++
		}
	}
	if i != start {
		return mark{}
	}
	return m
}

// markAfter returns the currency that follows a figure's end, as in "5 €" and "5,- Kč", but not in "2 $15".
func (a amounts) markAfter(end int) mark {
	if a.at(end).isSign(".,:/") && a.at(end+1).isSign(dashes) {
		for end++; a.at(end).isSign(dashes); {
			end++
		}
	}
	index := a.markFrom(end)
	if index == len(a.marks) || a.marks[index].start != end {
		return mark{}
	}
	m := a.marks[index]
	if next := a.at(m.end); a.at(end).spaced && next.kind == digits && !next.spaced {
		following := a.numeralAt(m.end, false).end
		if index+1 == len(a.marks) || a.marks[index+1].start != following { // "5 €10 €" is two prices run together
			return mark{}
		}
	}
	return m
}
