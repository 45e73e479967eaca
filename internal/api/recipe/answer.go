package recipe

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Answer is a response together with the records that were found in it.
type Answer struct {
	message.Response
	Contents

	document   func() (gjson.Result, error)
	pin        jsonpath.Pin // the key that .* stands for, if the path to the records has that step
	lastRecord gjson.Result // with its wrapper
	gaps       int          // the elements among the records that are null or an error
	failed     int          // the gaps, if the answer also reports an error

	page     *dom.Page // the HTML in the answer, once it has been parsed
	isPage   bool      // that HTML is a whole page, and not a fragment
	parseErr error     // why parsing it failed
	nextLink func() string
	cards    []*html.Node
	above    cards.Above // the headings that hold for the last card
}

func newAnswer(response message.Response) *Answer {
	a := &Answer{Response: response}
	a.document = sync.OnceValues(func() (gjson.Result, error) { return payload.Decode(response) })
	a.nextLink = sync.OnceValue(func() string { return pager.Next(a.html()) })
	return a
}

// Document returns the answer's data, which is empty if it has none.
func (a *Answer) Document() gjson.Result {
	document, _ := a.document()
	return document
}

// Walk is [jsonpath.Walk] for the answer's data. Where the path to the records has .* for a key that varies, so do
// the paths that it visits. They can thus be compared with that path, and hold for other answers too.
func (a *Answer) Walk(visit func(jsonpath.Path, gjson.Result) bool) {
	jsonpath.Walk(a.Document(), func(path jsonpath.Path, value gjson.Result) bool { return visit(a.pin.General(path), value) })
}

// Get returns the first value at a path in the answer's data. A .* leads through the key that the records are under.
func (a *Answer) Get(path jsonpath.Path) gjson.Result { return a.pin.Actual(path).Get(a.Document()) }

// Source names a value in an answer:
//
//	$.meta.next        in the body
//	last.id            in the last record
//	header.X-Cursor    a header
//	link.next          in the Link header
//	rel.next           in the body's array of links, as in [{"rel": "next", "href": …}]; only discovery writes this
//	html.next          the next link in the HTML
//	html.@data-cursor  the last attribute of that name in the HTML
//	html.cursor        the value of the input of that name
//	href.li.next a     the link that the selector finds
//	series.hats?page   the next link of that series, where a page has several; only discovery writes this
//	series.*           the next link, even if its address does not look like a page's; likewise
type Source string

// The sources that have no parameter.
const (
	LinkNext Source = "link.next"
	RelNext  Source = "rel.next"
	HTMLNext Source = "html.next"
)

// InLastRecord reports whether the value is part of a record, and so says nothing of whether more follow.
func (s Source) InLastRecord() bool { return strings.HasPrefix(string(s), "last") }

// isLink reports whether the value is a link that a page shows.
func (s Source) isLink() bool {
	return s == HTMLNext || strings.HasPrefix(string(s), "href.") || strings.HasPrefix(string(s), "series.")
}

func (s Source) path() jsonpath.Path {
	if rest, ok := strings.CutPrefix(string(s), "last"); ok {
		return jsonpath.Root + jsonpath.Path(rest)
	}
	return jsonpath.Path(s)
}

// Value returns what the answer has at a source, or "".
func (a *Answer) Value(source Source) string {
	kind, name, _ := strings.Cut(string(source), ".")
	switch {
	case source == "":
		return ""
	case source.InLastRecord():
		return jsonpath.Text(source.path().Get(a.lastRecord))
	case kind == "header":
		return a.Header.Get(name)
	case kind == "link":
		return a.Link(strings.ToLower(name))
	case source == RelNext: // the second form is that of FHIR
		return cmp.Or(a.Document().Get(`links.#(rel=="next").href`).Str, a.Document().Get(`link.#(relation=="next").url`).Str)
	case source.isLink() && a.html() == nil:
		return ""
	case source == HTMLNext:
		return a.nextLink()
	case kind == "href":
		return a.visibleLink(name)
	case kind == "series":
		return pager.NextOfSeries(a.html(), name)
	case kind == "html":
		return a.markupValues()[source]
	}
	return jsonpath.Text(a.Get(source.path()))
}

// visibleLink returns the target of the first link that matches the selector and is not hidden, or "".
func (a *Answer) visibleLink(selector string) string {
	for _, link := range a.html().Find(selector).Nodes {
		if !dom.HasAttr(link, "href") || dom.Hidden(link) {
			continue
		}
		if address := a.html().Resolve(dom.Attr(link, "href")); address != nil {
			return address.String()
		}
	}
	return ""
}

// has reports whether the source exists in the answer, even if its value is null.
func (a *Answer) has(source Source) bool {
	if !strings.HasPrefix(string(source), "$") {
		return a.Value(source) != ""
	}
	return a.Get(source.path()).Exists()
}

// Limits on what [Answer.Values] lists. Anything larger is content, and not a cursor or a total.
const (
	maxValueLength = 16<<10 - 1 // bytes
	maxArrayLength = 8
)

// Values returns every source that has a value in the answer, and those values. Of the records, only the last is included.
func (a *Answer) Values(reading Reading) (sources []Source, values map[Source]string) {
	values = map[Source]string{}
	add := func(source Source, value string) {
		if value != "" && (len(value) <= maxValueLength || secret.IsViewState(string(source))) {
			sources = append(sources, source)
			values[source] = value
		}
	}
	records := reading.Records.BeforeWildcard()
	if _, err := a.document(); err == nil && reading.Records != "" {
		a.Walk(func(path jsonpath.Path, value gjson.Result) bool {
			if path == records || value.IsArray() && value.Get("#").Int() > maxArrayLength {
				return false
			}
			if path != jsonpath.Root {
				add(Source(path), jsonpath.Text(value))
			}
			return true
		})
	}
	// The element that the reading skips, at either end of the records, is where a stream has its cursor.
	for _, edge := range []jsonpath.Path{reading.Records.Index(0), reading.Records.Index(-1)} {
		if reading.Except != "" && reading.Except.Get(a.Get(edge)).Exists() {
			jsonpath.Walk(a.Get(edge), func(path jsonpath.Path, value gjson.Result) bool {
				add(Source(edge+path[1:]), jsonpath.Text(value))
				return true
			})
		}
	}
	add(LinkNext, a.Value(LinkNext))
	for _, name := range slices.Sorted(maps.Keys(a.Header)) {
		if !ordinaryHeader.MatchString(name) {
			add(Source("header."+name), a.Header.Get(name))
		}
	}
	if a.page != nil {
		add(HTMLNext, a.Value(HTMLNext))
		markup := a.markupValues()
		for _, source := range slices.Sorted(maps.Keys(markup)) {
			add(source, markup[source])
		}
	}
	jsonpath.Walk(a.lastRecord, func(path jsonpath.Path, value gjson.Result) bool {
		add(Source("last"+path[1:]), jsonpath.Text(value))
		return true
	})
	return sources, values
}

// ordinaryHeader matches the headers that say nothing about the list, and whose numbers might fit by chance.
var ordinaryHeader = regexp.MustCompile(`(?i)^(content-(length|type)|date|age|etag|expires|link|set-cookie|keep-alive)$|rate-?limit`)

// html returns the answer parsed as HTML, or nil if it cannot be.
func (a *Answer) html() *dom.Page {
	if a.page == nil && a.parseErr == nil {
		if a.page, a.parseErr = dom.ParseFragment(a.Text(), a.URL); a.parseErr == nil {
			a.page.Charset = a.Charset()
		}
	}
	return a.page
}

// markupValues returns the data attributes, htmx attributes and inputs in the answer's HTML, where a page keeps its cursor.
func (a *Answer) markupValues() map[Source]string {
	values := map[Source]string{}
	if a.html() == nil {
		return values
	}
	for n := range a.html().Root().Descendants() {
		for _, attr := range n.Attr {
			if strings.HasPrefix(attr.Key, "data-") || strings.HasPrefix(attr.Key, "hx-") {
				values[Source("html.@"+attr.Key)] = attr.Val
			}
		}
		// An input named next would be taken for HTMLNext.
		if name := dom.Attr(n, "name"); n.Data == "input" && name != "" && name != "next" {
			values[Source("html."+name)] = dom.Attr(n, "value")
		}
	}
	return values
}
