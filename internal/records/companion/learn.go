package companion

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

const (
	// maxRecords bounds the time that a long list takes. So many records show what its columns hold.
	maxRecords = 2000
	// maxColumns bounds the memory for records that use data, such as ids, as the names of their fields.
	maxColumns = 500
	// textsToGiveUp is how many other texts a column may have for each price or date before it is no longer looked at.
	textsToGiveUp = 50
	// maxWordsPerValue is how many texts such as "Sold out" a column may have for each price or date.
	maxWordsPerValue = 3
	// maxTextBytes is longer than any price or date.
	maxTextBytes = 64
)

// A Learner finds the columns of a list that hold money or dates, and the way in which those are written.
type Learner struct {
	convention value.Convention
	currencies headingCurrencies
	records    int
	columns    []*column // in the order of their first appearance
	byName     map[string]*column
}

// A column counts the kinds of text that one field has had.
type column struct {
	name          string
	prices, dates []reading
	bareNumbers   []reading // such as 12.50
	words         int       // texts without a digit
	others        int
	priceEvidence value.Evidence
	dateEvidence  value.Evidence
}

// NewLearner returns a learner for a list whose page and profile suggest a convention.
func NewLearner(convention value.Convention) *Learner {
	return &Learner{convention: convention, byName: map[string]*column{}}
}

// Exclude keeps a column from having companions, and its name from being given to one.
func (l *Learner) Exclude(name string) { l.byName[name] = &column{name: name} }

// SetCurrencies gives the currencies that the columns' headings state, by the columns' names. Call it before Observe.
func (l *Learner) SetCurrencies(currencies map[string]string) { l.currencies = currencies }

// Observe learns from a record, and reports whether more records are wanted.
func (l *Learner) Observe(r record.Record) (wantsMore bool) {
	card, object := &markup{html: r.Raw.HTML}, gjson.Parse(r.Raw.JSON)
	for name, v := range gjson.Parse(r.Fields).ForEach {
		c := l.byName[name.Str]
		if c == nil && len(l.columns) < maxColumns {
			c = &column{name: name.Str}
			l.columns, l.byName[c.name] = append(l.columns, c), c
		}
		if c != nil && v.Str != "" && !c.isGivenUp() {
			isFromAPI := object.Get(gjson.Escape(name.Str)).Exists()
			c.observe(reading{text: l.currencies.complete(name.Str, v.Str), card: card, convention: l.convention}, isFromAPI)
		}
	}
	l.records++
	return l.records < maxRecords
}

func (c *column) observe(r reading, isFromAPI bool) {
	if len(r.text) > maxTextBytes {
		c.others++
		return
	}
	_, isTimestamp := value.Timestamp(r.text)
	isTitle := c.name == "title" || c.name == "name" // "Gift card $50" is no price
	switch form := r.price().Form; {
	case isFromAPI && isTimestamp: // it is typed already
		c.others++
	case form == value.PlainPrice, form == value.CaptionedPrice && !isTitle:
		c.prices = append(c.prices, r)
		c.priceEvidence.Add(r.price().Evidence())
	case form == value.BareNumber && !isFromAPI: // an API's "37480" may be in cents
		c.bareNumbers = append(c.bareNumbers, r)
		c.priceEvidence.Add(r.price().Evidence())
	case value.IsDate(r.text), !isTitle && r.tellsOfDate():
		c.dates = append(c.dates, r)
		c.dateEvidence.Add(r.convention.DateEvidence(r.text))
	case strings.ContainsAny(r.text, "0123456789") && !value.IsPriceOrRange(r.text):
		c.others++
	default:
		c.words++
	}
}

// tellsOfDate reports whether a text that is no date by itself has one in it, or in its element's attributes.
func (r *reading) tellsOfDate() bool {
	return r.convention.IsCaptionedDate(r.text) || slices.ContainsFunc(r.attributes(), value.IsDate)
}

// holds reports whether so many values of one kind make it the column's kind.
func (c *column) holds(values, misfits int) bool {
	return values > misfits && values*maxWordsPerValue >= c.words
}

// amounts returns the texts that count as money. Numbers without a currency do so only in a column that is named
// as a price, or among prices.
func (c *column) amounts() []reading {
	if c.name == "price" || strings.HasSuffix(c.name, "_price") || len(c.prices) > len(c.bareNumbers) {
		return slices.Concat(c.prices, c.bareNumbers)
	}
	return nil
}

// stem starts the names of the column's companions: price_text has price_amount.
func (c *column) stem() string { return strings.TrimSuffix(c.name, "_text") }

func (c *column) holdsMoney() bool { return c.holds(len(c.amounts()), c.others+len(c.dates)) }

func (c *column) holdsDates() bool {
	return c.holds(len(c.dates), c.others+len(c.prices)+len(c.bareNumbers))
}

func (c *column) isGivenUp() bool {
	return c.others+c.words > textsToGiveUp*(1+len(c.prices)+len(c.dates)+len(c.bareNumbers))
}

// Set returns the companions of the columns that have been observed. A column gets none if none of its values can be
// read for certain, or if the list has a column of the companion's name.
func (l *Learner) Set() Set {
	set := Set{convention: l.convention, currencies: l.currencies, known: map[conversion]string{}}
	var money, dates []*column
	for _, c := range l.columns {
		if c.holdsMoney() {
			money = append(money, c)
			set.convention.Add(c.priceEvidence)
		} else if c.holdsDates() {
			dates = append(dates, c)
			set.convention.Add(c.dateEvidence)
		}
	}
	for _, c := range dates {
		l.addDate(&set, c)
	}
	l.addMoney(&set, money)
	return set
}

func (l *Learner) add(set *Set, c Companion) {
	isGiven := slices.ContainsFunc(set.Companions, func(other Companion) bool { return other.Name == c.Name })
	if l.byName[c.Name] == nil && !isGiven {
		set.Companions = append(set.Companions, c)
	}
}

// addDate gives a column its companion, which has the time of day only if all of the column's dates have one.
func (l *Learner) addDate(set *Set, c *column) {
	var kind Type
	for _, r := range c.dates {
		r.convention = set.convention
		if moment, ok := r.date(); ok && !moment.HasClock {
			kind = Date
			break
		} else if ok {
			kind = DateTime
		}
	}
	if kind != "" {
		l.add(set, Companion{Name: c.stem() + "_iso", Of: c.name, Type: kind})
	}
}

// addMoney gives each column an amount. The currency of price, or else of the first column, is called currency.
// Another column gets a currency of its own only if it has other currencies than that one.
func (l *Learner) addMoney(set *Set, columns []*column) {
	if at := slices.IndexFunc(columns, func(c *column) bool { return c.stem() == "price" }); at > 0 {
		columns[0], columns[at] = columns[at], columns[0]
	}
	var mainCurrencies map[string]bool // nil until a column has got its amount
	for _, c := range columns {
		hasAmount, currencies := false, map[string]bool{}
		for _, r := range c.amounts() {
			r.convention = set.convention
			hasAmount = hasAmount || r.as(Money) != null
			currencies[r.as(Currency)] = true
		}
		delete(currencies, null)
		if !hasAmount {
			continue
		}
		l.add(set, Companion{Name: c.stem() + "_amount", Of: c.name, Type: Money})
		currency := Companion{Name: c.stem() + "_currency", Of: c.name, Type: Currency}
		isMain := mainCurrencies == nil
		if isMain && l.byName["currency"] == nil {
			currency.Name = "currency"
		}
		hasOther := false
		for code := range currencies {
			hasOther = hasOther || !mainCurrencies[code]
		}
		if hasOther {
			l.add(set, currency)
		}
		if isMain {
			mainCurrencies = currencies
		}
	}
}
