package cards

import (
	"regexp"

	"github.com/pagedrain/pagedrain/internal/value"
)

// CurrentVersion is the version of the rules by which a freshly learned layout splits a card into values and names
// them. A stored layout keeps its own version, because better rules would change the site's columns.
// A layout that states none has version 1.
const CurrentVersion = 2

// A recogniser tells prices and dates while a card is taken apart into its values. Version 1 has its own.
type recogniser struct {
	// A price is kept in one piece, even if its currency and cents have elements of their own.
	// Prices and dates are named as such.
	isPrice, isDate func(text string) bool
	// An element with this text is a field of its own, and not words in a sentence.
	isOwnField func(text string) bool
}

var currentRecogniser = recogniser{isPrice: value.IsPrice, isDate: value.IsDate, isOwnField: value.IsPriceOrRange}

// Version 1 is a stored format: its patterns must not be improved, and nothing else may use them.
var version1 = recogniser{isPrice: isVersion1Price, isDate: version1Date.MatchString, isOwnField: isVersion1Price}

func isVersion1Price(text string) bool { return len(text) < 40 && version1Price.MatchString(text) }

const (
	version1Currency = `(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|BRL|INR|RUB|TRY|TL|SEK|NOK|DKK|PLN|CZK|MXN|zł|Kč|Ft|kr\.?|lei|Rs\.?|Rp|руб\.?|грн|円|元|원)`
	version1Amount   = `\d[\d.,'’\s\x{a0}\x{202f}]*(?:[.,]-)?`
)

var (
	version1Price = regexp.MustCompile(`^(?:` + version1Currency + `\s?` + version1Amount + `|` + version1Amount + `\s?` + version1Currency + `)\*?$`)
	version1Date  = regexp.MustCompile(`(?i)^(\d{4}-\d\d-\d\d([T ][\d:.+Z-]+)?|\d\d?[./]\d\d?[./]\d{2,4}|\d\d?\.? \pL{3,10}\.?,? \d{4}|\pL{3,10}\.? \d\d?,? \d{4}|.{1,14} ago)$`)
)
