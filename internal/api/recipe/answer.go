package recipe

import (
	"maps"
	"math/big"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// Answer is a response with its records found.
type Answer struct {
	message.Response
	Contents

	document func() (gjson.Result, error)
	last     gjson.Result  // the last record, with its wrapper
	page     *dom.Page     // the HTML in the answer, once it has been parsed
	unparsed error         // why that has failed
	next     func() string // the page's next link
	cards    []*html.Node
	gaps     bool // an element among the records is none
}

func newAnswer(response message.Response) *Answer {
	a := &Answer{Response: response, document: sync.OnceValues(func() (gjson.Result, error) { return payload.Decode(response) })}
	a.next = sync.OnceValue(func() string { return pager.Next(a.html()) })
	return a
}

// Source names a value in an answer:
//
//	$.meta.next        in the body
//	last.id            in the last record
//	header.X-Cursor    a header
//	link.next          in the Link header
//	html.next          the next link in the HTML
//	html.@data-cursor  the last attribute of that name in the HTML
//	html.cursor        the value of the input of that name
//	href.li.next a     the link that the selector finds
type Source string

// The sources that have no parameter.
const (
	LinkNext Source = "link.next"
	HTMLNext Source = "html.next"
)

// InLastRecord reports whether the value is part of a record, and so says nothing of whether more follow.
func (s Source) InLastRecord() bool { return strings.HasPrefix(string(s), "last") }

// isLink reports whether the value is a link that a page shows.
func (s Source) isLink() bool { return s == HTMLNext || strings.HasPrefix(string(s), "href.") }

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
		return jsonpath.Text(source.path().Get(a.last))
	case kind == "header":
		return a.Header.Get(name)
	case kind == "link":
		return a.Link(strings.ToLower(name))
	case source.isLink() && a.html() == nil:
		return ""
	case source == HTMLNext:
		return a.next()
	case kind == "href":
		for _, link := range a.html().Find(name).Nodes {
			if address := a.html().Resolve(dom.Attr(link, "href")); dom.HasAttr(link, "href") && address != nil && !dom.Hidden(link) {
				return address.String()
			}
		}
		return ""
	case kind == "html":
		return a.markupValues()[source]
	}
	document, _ := a.document()
	return jsonpath.Text(source.path().Get(document))
}

// has reports whether the answer has a place, even one that holds null.
func (a *Answer) has(source Source) bool {
	if !strings.HasPrefix(string(source), "$") {
		return a.Value(source) != ""
	}
	document, _ := a.document()
	return source.path().Get(document).Exists()
}

// Values returns every source that has a value in the answer, apart from the records before the last.
func (a *Answer) Values(reading Reading) (sources []Source, values map[Source]string) {
	values = map[Source]string{}
	add := func(source Source, value string) {
		if value != "" && len(value) < 1<<14 {
			sources = append(sources, source)
			values[source] = value
		}
	}
	records, _, _ := strings.Cut(string(reading.Records), "[*]")
	if document, err := a.document(); err == nil && reading.Records != "" {
		jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
			if string(path) == records || value.IsArray() && value.Get("#").Int() > 8 {
				return false
			}
			if path != jsonpath.Root {
				add(Source(path), jsonpath.Text(value))
			}
			return true
		})
	}
	for _, edge := range []jsonpath.Path{reading.Records.Index(0), reading.Records.Index(-1)} {
		if document, _ := a.document(); reading.Except != "" && reading.Except.Get(edge.Get(document)).Exists() {
			jsonpath.Walk(edge.Get(document), func(path jsonpath.Path, value gjson.Result) bool {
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
	jsonpath.Walk(a.last, func(path jsonpath.Path, value gjson.Result) bool {
		add(Source("last"+path[1:]), jsonpath.Text(value))
		return true
	})
	return sources, values
}

var ordinaryHeader = regexp.MustCompile(`(?i)^(content-(length|type)|date|age|etag|expires|link|set-cookie|keep-alive)$|rate-?limit`)

func (a *Answer) html() *dom.Page {
	if a.page == nil && a.unparsed == nil {
		a.page, a.unparsed = dom.ParseFragment(a.Text(), a.URL)
	}
	return a.page
}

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
		if name := dom.Attr(n, "name"); n.Data == "input" && name != "" && name != "next" {
			values[Source("html."+name)] = dom.Attr(n, "value")
		}
	}
	return values
}

// Conversion turns a value of an answer into the value that the next request wants.
type Conversion string

// Conversions lists them all.
var Conversions = []Conversion{"", "unix", "unix_ms", "minus_one", "plus_one"}

// Apply returns the converted value, or "" if the value is not of the right kind.
func (c Conversion) Apply(value string) string {
	switch c {
	case "unix", "unix_ms":
		moment, err := time.Parse(time.RFC3339, value)
		if err != nil {
			moment, err = time.Parse("2006-01-02T15:04:05", strings.Replace(value, " ", "T", 1))
		}
		if err != nil {
			return ""
		}
		if c == "unix" {
			return strconv.FormatInt(moment.Unix(), 10)
		}
		return strconv.FormatInt(moment.UnixMilli(), 10)
	case "minus_one", "plus_one":
		n, ok := new(big.Int).SetString(value, 10)
		if !ok {
			return ""
		}
		if c == "minus_one" {
			return n.Sub(n, big.NewInt(1)).String()
		}
		return n.Add(n, big.NewInt(1)).String()
	}
	return value
}

// Take returns the carried value for the request that follows the answer, or "" if there is none.
func (c Carry) Take(a *Answer) string {
	value := a.Value(c.From)
	if !c.From.InLastRecord() && (value == "false" || value == "0" || value == "-1" || value == "{}" || value == "[]") {
		return "" // the usual spellings of "no more"
	}
	if c.Part != "" {
		value = leaf.Index(leaf.In(value))[c.Part].Value
	}
	value = c.As.Apply(value)
	if c.At != leaf.URL || value == "" {
		return value
	}
	base, err := url.Parse(a.URL)
	if err != nil {
		return value
	}
	if resolved, err := base.Parse(value); err == nil {
		resolved.Fragment = ""
		return resolved.String()
	}
	return value
}
