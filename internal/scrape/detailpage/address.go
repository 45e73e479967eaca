package detailpage

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Address returns the address of a record's own page, or "". The column follow of the row holds a link to that page.
func Address(listPage *dom.Page, row, follow string) string {
	link := gjson.Get(row, gjson.Escape(follow)).Str
	resolved := listPage.Resolve(link)
	if follow == "" || link == "" || resolved == nil {
		return ""
	}
	address := resolved.String()
	withoutFragment, fragment, _ := strings.Cut(address, "#")
	if strings.ContainsAny(fragment, "/!") { // a script's route, such as #/item/7, names a page of its own
		return address
	}
	return withoutFragment
}
