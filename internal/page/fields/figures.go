package fields

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// holdsPrices is also true of an amount with a few words, such as "From £5" and "$40,000 a year".
func (c *column) holdsPrices() bool {
	const maxRunes = 30
	return c.attr == textOf && (c.kind == priceKind || c.meanLength() <= maxRunes && most(c.texts, func(text string) bool {
		_, afterFirstWord, _ := strings.Cut(text, " ")
		return hasDigit(text) && value.HasPrice(text) || value.IsPrice(afterFirstWord)
	}))
}

var (
	oldPriceWords = dom.Set("del old was before original compare strike strikethrough crossed rrp msrp list previous")
	// oldPriceClass matches was, price--old, listPrice and line-through, but not list-item__price.
	oldPriceClass = regexp.MustCompile(`(?i)^(old|was|before|original|compare|strike|rrp)$|line-through|strikethrough|` +
		`(old|was|before|original|compare|compare[-_]?at|strike|crossed|rrp|msrp|list|previous)[-_]*price|` +
		`price[-_a-z]*?[-_](old|was|before|original|compare|strike|crossed|rrp|msrp|previous)|(?-i:price(Old|Was|Before|Original))`)
)

func (c *column) isOldPrice() bool {
	if !c.isPrice {
		return false
	}
	isStruck := func(n *node) bool {
		return struckTags[n.tag] || slices.ContainsFunc(n.classes, oldPriceClass.MatchString)
	}
	firstWord, _, _ := strings.Cut(c.texts[0], " ")
	return c.mostlyIn(isStruck) || slices.ContainsFunc(c.owners(), isStruck) || hasAny(wordsOf(c.caption+" "+firstWord), oldPriceWords)
}

func isDearer(price, other string) bool {
	a, okA := value.LoneNumber(price)
	b, okB := value.LoneNumber(other)
	return okA && okB && a.GreaterThan(b)
}

// isFormerPrice reports whether the column is an old price that the markup does not call one: some cards
// have it right beside their price, and it is dearer on all of them.
func (t *table) isFormerPrice(c *column) bool {
	if c.kind != priceKind || c.heading != "" || len(t.named["price"]) == 0 || len(c.texts) < 2 && c.places[0].last().nth >= 0 {
		return false
	}
	price := t.named["price"][0]
	for card, cell := range c.cells {
		if len(cell) > 0 && !isDearer(cell[0].value, price.textOn(card)) {
			return false
		}
	}
	distance := slices.Index(t.columns, c) - slices.Index(t.columns, price)
	return len(c.texts) < len(price.texts) && max(distance, -distance) <= 2 // a discount may stand between them
}

// A role's own class or itemprop outweighs a column that a few more cards have.
const namedForRole = 2

func priceScore(c *column) float64 {
	isAmount := c.isPrice || c.kind == numberKind && c.markupName == "price"
	isOtherAmount := c.isOldPrice() || c.markupName == "salary" || c.markupName == "shipping" || c.valueName() == "discount"
	if !isAmount || isOtherAmount || c.isList {
		return 0
	}
	score := float64(len(c.texts))
	switch c.markupName {
	case "price":
		score *= namedForRole
	case "discount": // "price-discount" may be the reduced price
		score /= namedForRole
	}
	if c.kind == priceKind {
		score *= namedForRole
	}
	return score
}

func (c *column) isDate() bool {
	isTime := c.mostly(func(n *node) bool { return n.tag == "time" })
	return c.attr == textOf && (c.kind == dateKind || isTime || most(c.texts, endsInDate) || most(c.texts, dayAndTime.MatchString))
}

var dayAndTime = regexp.MustCompile(`^\d\d?[/.-]\d\d?,? \d\d?:\d\d$`)

// endsInDate reports whether a text is a date after a word or two, as in "Posted on 3 May 2024".
func endsInDate(text string) bool {
	const maxCaptionWords = 2
	for range maxCaptionWords {
		if _, text, _ = strings.Cut(text, " "); value.IsDate(text) {
			return true
		}
	}
	return false
}

func dateScore(c *column) float64 {
	isNamed := c.markupName == "date" && most(c.texts, hasDigit)
	if !c.isDate() && !isNamed || c.isList || c.places[0].label != "" && c.heading != "" {
		return 0
	}
	score := float64(len(c.texts))
	if every(wordsOf(c.caption), func(word string) bool { return linkingWords[word] }) {
		score *= namedForRole
	}
	return score
}
