package cards

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/value"
)

// headingUnit matches the unit at the end of a heading, as in "Fee (€)", "Fee [in EUR]" and "Fee, €".
var headingUnit = regexp.MustCompile(`(?:[(\[]|, )(?:in )?([^(\[,\])]+)[)\]]?[ *▲▼↑↓↕]*$`)

// headingCurrencies returns [Layout.Currencies] for cards that are the rows of a table.
func headingCurrencies(cards []*html.Node) (currencies map[string]string) {
	if len(cards) == 0 || closest(cards[0], isTable) == nil {
		return nil
	}
	h := newTableHeadings()
	header := h.headerOf(closest(cards[0], isTable))
	names := h.namesFrom(header)
	for _, row := range header {
		for _, s := range h.slotsOf(row) {
			currency := currencyOfHeading(captionOf(s.cell))
			for column := s.column; currency != "" && column < min(s.end(), len(names)); column++ {
				if currencies == nil {
					currencies = map[string]string{}
				}
				currencies[names[column]] = currency
			}
		}
	}
	return currencies
}

// currencyOfHeading returns a heading's unit if that is a currency's sign or code, or "". A word may be another unit,
// as in "Weight (pounds)".
func currencyOfHeading(heading string) string {
	match := headingUnit.FindStringSubmatch(heading)
	if match == nil {
		return ""
	}
	const codeLength = 3
	unit := strings.TrimSpace(match[1])
	isCode := len(unit) == codeLength && unit == strings.ToUpper(unit)
	if (isCode || value.HasPrice(unit)) && value.IsPrice("1 "+unit) {
		return unit
	}
	return ""
}
