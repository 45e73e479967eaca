package detailfields

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// linkNames are the usual names for a record's own link, the best first. A row has link beside url if the url is
// that of an API's object, and link is where its card leads.
var linkNames = []string{"link", "html_url", "web_url", "permalink", "url", "href"}

var (
	mediaFile = regexp.MustCompile(`(?i)\.(jpe?g|png|gif|webp|avif|svg|ico|mp[34]|pdf|zip|gz)($|[?#])`)
	mediaName = regexp.MustCompile(`image|img|photo|picture|thumb|avatar|icon|logo|cover|poster`)
	linkName  = regexp.MustCompile(`(^|_)(url|link|href|uri|path)($|_)`)
)

// FindLink returns the column that leads to each record's own page, or "". rows are the first of the list.
// The column that was followed before wins, as long as it holds links.
func FindLink(rows []string, before string) string {
	var columns []string
	links := map[string]map[string]bool{} // the distinct links of each column
	for _, row := range rows {
		for name, v := range gjson.Parse(row).ForEach {
			if !isPageLink(facts.Name(name.Str), v.Str) {
				continue
			}
			if links[name.Str] == nil {
				columns, links[name.Str] = append(columns, name.Str), map[string]bool{}
			}
			links[name.Str][v.Str] = true
		}
	}
	if slices.Contains(columns, before) {
		return before
	}
	// Links that most records share, or lack, lead to a category or an author.
	columns = slices.DeleteFunc(columns, func(name string) bool { return 2*len(links[name]) <= len(rows) })
	if len(columns) == 0 {
		return ""
	}
	rank := func(name string) int {
		if at := slices.Index(linkNames, facts.Name(name)); at >= 0 {
			return at
		}
		return len(linkNames)
	}
	return slices.MinFunc(columns, func(a, b string) int { return cmp.Or(rank(a)-rank(b), len(links[b])-len(links[a])) })
}

// isPageLink reports whether a column's text is the address of a page. It may be relative, as in an API's object.
func isPageLink(name, text string) bool {
	if text == "" || mediaName.MatchString(name) || mediaFile.MatchString(text) {
		return false
	}
	isRelative := strings.HasPrefix(text, "/") || linkName.MatchString(name) && strings.ContainsAny(text, "/?.")
	return record.IsLink(text) || isRelative && !strings.Contains(text, " ")
}
