package transform

import (
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// FormerFields returns the fields of a staged card under their former names; see [cards.Former].
// The result is "" for a record that was not made from a card.
func FormerFields(layout *cards.Layout, raw record.Raw) string {
	page, err := dom.ParseFragment(raw.HTML, raw.Base)
	if err != nil || page.Root().FirstChild == nil {
		return ""
	}
	return cleanTexts(gjson.Parse(layout.ReadFormer(page, page.Root().FirstChild)))
}
