package web

import (
	"cmp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

// A tableState is the search, the filter and the order of a site's table. Each of its links changes one of them, keeps
// the others, and leads to the first page.
type tableState struct {
	browse.Selection
	ChosenStatus string // "" until the user has picked one
	site         string
}

// Status returns which records are shown. Unless the user has said otherwise, a search also finds those that are gone.
func (t tableState) Status() string { return cmp.Or(t.ChosenStatus, t.defaultStatus()) }

func (t tableState) defaultStatus() string {
	if t.Search != "" {
		return "all"
	}
	return "listed"
}

func (t tableState) address() address {
	at := address{path: sitePath(t.site)}.with("q", t.Search).with("status", t.ChosenStatus).with("sort", t.Sort)
	if t.Descending {
		return at.with("order", "desc")
	}
	return at
}

// Statuses returns the links of the filter.
func (t tableState) Statuses() (choices []choice) {
	for _, label := range []string{"Listed", "Gone", "All"} {
		status, next := strings.ToLower(label), t
		if next.ChosenStatus = status; status == t.defaultStatus() {
			next.ChosenStatus = ""
		}
		choices = append(choices, choice{label, next.address().String(), status == t.Status()})
	}
	return choices
}

// WithoutSearch returns the link that clears the search.
func (t tableState) WithoutSearch() string { return t.address().with("q", "").String() }

// Direction returns a column's value of aria-sort, or "" if the table is not sorted by that column.
func (t tableState) Direction(column string) string {
	switch {
	case column != t.Sort || column == "":
		return ""
	case t.Descending:
		return "descending"
	}
	return "ascending"
}

// SortLink returns the link of a column's heading, which goes from ascending to descending, and back to the site's order.
func (t tableState) SortLink(column string) string {
	switch t.Direction(column) {
	case "":
		t.Sort, t.Descending = column, false
	case "ascending":
		t.Descending = true
	default:
		t.Sort, t.Descending = "", false
	}
	return t.address().String()
}

// Downloads returns a link for each format, to all the rows of which the table shows a page.
func (t tableState) Downloads() []choice {
	at := t.address().with("status", "")
	if t.Status() != "listed" {
		at = at.with("status", t.Status())
	}
	return downloadsOf(t.site, at)
}

// downloadsOf returns a link for each format to a site's export, with the parameters of an address.
func downloadsOf(site string, at address) (links []choice) {
	at.path = "/api/v1" + sitePath(site) + "/export"
	for _, format := range export.Formats {
		links = append(links, choice{Label: string(format), Link: at.with("format", string(format)).String()})
	}
	return links
}
