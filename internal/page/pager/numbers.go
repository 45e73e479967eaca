package pager

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A row is a run of page numbers, such as "1 2 [3] 4 … 9", in which the current page is evident.
type row struct {
	box     *html.Node
	numbers []number
	current int
	guessed bool // no number stands out, and only the row's addresses suggest the current one
}

// A number is one page number in a row.
type number struct {
	value   int
	node    *html.Node
	address *url.URL // nil if it leads nowhere
	plain   bool     // it is text, and not even a button or a link that a script handles
	marked  bool     // the markup calls it the current one
	onward  *url.URL // where the "…" right after it leads, if that is a link
}

// next returns the address of the page after the current one. In "8 9 [10] …" the dots stand for that page.
func (r row) next() (address *url.URL) {
	for _, n := range r.numbers {
		switch n.value {
		case r.current:
			address = n.onward
		case r.current + 1:
			return n.address
		}
	}
	return address
}

// ended reports whether the current page is the last in the row.
func (r row) ended() bool { return r.current == r.numbers[len(r.numbers)-1].value && r.next() == nil }

func isEllipsis(text string) bool {
	return slices.Contains([]string{"…", "...", "..", "⋯", "···", "•••"}, strings.Trim(text, "[]() "))
}

var pageLabel = regexp.MustCompile(`(?i)^[\s\[(|·,.…<>«»-]*(?:(?:go to )?(?:current )?` + pageWords + `:?\s*|第\s*)?(\d{1,6})\s*(?:页|頁|ページ|페이지)?[\s\])|·,.…<>«»-]*$`)

func pageNumber(text string) (int, bool) {
	if len(text) > maxLabelLength {
		return 0, false
	}
	match := pageLabel.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	if match == nil {
		return 0, false
	}
	value, err := strconv.Atoi(match[1])
	return value, err == nil
}

// maxRowDepth allows for markup such as ul > li > div > span > a between a row and its numbers.
const maxRowDepth = 4

// findRows climbs from each numbered link to the nearest ancestor that holds more numbers.
func findRows(page *dom.Page, links []link) []row {
	addresses := map[*html.Node]*url.URL{}
	for _, link := range links {
		addresses[link.node] = link.address
	}
	var rows []row
	counted := map[*html.Node]int{} // the numbers in each element, so that a long table of numbered links is read once
	for _, link := range links {
		if _, ok := pageNumber(link.text); !ok {
			continue
		}
		for depth, box := 0, link.node.Parent; depth < maxRowDepth && box != nil; depth, box = depth+1, box.Parent {
			if _, ok := counted[box]; !ok {
				numbers := readNumbers(box, addresses)
				counted[box] = len(numbers)
				if r, ok := readRow(page.Address, box, numbers); ok {
					rows = append(rows, r)
				}
			}
			if counted[box] > 1 {
				break
			}
		}
	}
	return rows
}

// readNumbers returns the longest rising run of numbers in box, which leaves out the counts that pagers also show.
func readNumbers(box *html.Node, addresses map[*html.Node]*url.URL) []number {
	var longest, run []number
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			text := n.Data
			switch {
			case n.Type == html.TextNode:
			case n.Type != html.ElementNode, n.Data == "select", dom.HidesItself(n):
				continue
			case n.Data == "a" || n.Data == "button" || dom.InputType(n) == "submit":
				text = captionOf(n)
			default:
				visit(n)
				continue
			}
			if len(run) > 0 && isEllipsis(text) {
				run[len(run)-1].onward = addresses[n]
			}
			value, ok := pageNumber(text)
			if !ok {
				continue
			}
			if len(run) > 0 && value <= run[len(run)-1].value {
				run = nil
			}
			run = append(run, number{value: value, node: n, address: addresses[n], plain: !pressable(n), marked: marked(n, box)})
			if len(run) > len(longest) { // the two then share their elements, so longest gets a later "…" too
				longest = run
			}
		}
	}
	visit(box)
	return longest
}

func pressable(n *html.Node) bool {
	return (n.Data == "button" || dom.InputType(n) == "submit" || dom.HasAttr(n, "href")) && n.Type == html.ElementNode && !disabled(n)
}

var currentClass = regexp.MustCompile(`(?i)(^|[\s_-])(active|current|currentpage|selected|cur|curr|now|on)(\s|$|[_-]page)`)

func marked(n, box *html.Node) bool {
	for ; n != box; n = n.Parent {
		if state := dom.Attr(n, "aria-current"); state != "" && state != "false" || currentClass.MatchString(dom.Attr(n, "class")) {
			return true
		}
	}
	return false
}

// readRow reports false if the numbers in box are no pages. Calendars, sizes and years have a current number too.
func readRow(here *url.URL, box *html.Node, numbers []number) (row, bool) {
	if len(numbers) < 2 {
		return row{}, false
	}
	if current, ok := outstandingNumber(here, numbers); ok {
		r := row{box: box, numbers: numbers, current: current}
		return r, looksLikePages(here, numbers, current) || r.hasOffsets(here)
	}
	current, ok := guessCurrent(here, numbers)
	return row{box: box, numbers: numbers, current: current, guessed: true}, ok
}

// outstandingNumber finds the one number that stands out from its neighbours.
func outstandingNumber(here *url.URL, numbers []number) (int, bool) {
	stated := counterOf(here)
	for _, standsOut := range []func(number) bool{
		func(n number) bool { return n.marked },
		func(n number) bool { return n.plain },
		func(n number) bool { return n.address == nil || relate(here, n.address) == samePage },
		func(n number) bool { return n.value == stated && n.address != nil && sameListPath(here, n.address) },
	} {
		var found []int
		for _, n := range numbers {
			if standsOut(n) {
				found = append(found, n.value)
			}
		}
		if len(found) == 1 {
			return found[0], true
		}
	}
	return 0, false
}

// guessCurrent reads a row that links to the current page as to any other, leaves it out, or shows it in an input.
// The rows that a forum puts beside each long thread have no current page either, but they lead to another path.
func guessCurrent(here *url.URL, numbers []number) (int, bool) {
	for _, n := range numbers {
		if n.address == nil || !sameListPath(here, n.address) {
			continue
		}
		if n.value == 1 && spellsOutStart(here, n.address) && looksLikePages(here, numbers, 1) {
			return 1, true
		}
		if n.value > 1 && relate(here, n.address) == followingPage && counterOf(n.address) == n.value {
			return n.value - 1, true
		}
	}
	return 0, false
}

// spellsOutStart reports whether an address only adds an offset or a page of zero to the page's own, as ?start=0 does.
func spellsOutStart(here, address *url.URL) bool {
	query, own := address.Query(), here.Query()
	maps.DeleteFunc(query, func(name string, values []string) bool {
		return values[0] == "0" && !own.Has(name) && (offsetKey.MatchString(name) || pageKey.MatchString(name))
	})
	return address.Path == here.Path && maps.EqualFunc(query, own, slices.Equal)
}

// hasOffsets reports whether the page's own address and another of the row both hold the number of records before
// their page, as /bikes/100/ and /bikes/120/ do for pages 6 and 7. That needs no name such as "offset".
func (r row) hasOffsets(here *url.URL) bool {
	if r.current < 2 {
		return false
	}
	for place, offset := range numbersIn(here) {
		pageSize := offset / (r.current - 1)
		hasItsOffset := func(n number) bool {
			isAlike := n.address != nil && n.address.Host == here.Host && pathShape(n.address) == pathShape(here)
			return isAlike && n.value > 1 && n.value != r.current && numbersIn(n.address)[place] == (n.value-1)*pageSize
		}
		if pageSize > 1 && offset == (r.current-1)*pageSize && slices.ContainsFunc(r.numbers, hasItsOffset) {
			return true
		}
	}
	return false
}

// looksLikePages reports whether a neighbour of the current number links to what may be a page of this list.
func looksLikePages(here *url.URL, numbers []number, current int) bool {
	return slices.ContainsFunc(numbers, func(n number) bool {
		if n.value == current && n.onward != nil {
			n = number{value: current + 1, address: n.onward}
		}
		if n.address == nil || n.value != current+1 && n.value != current-1 {
			return false
		}
		relation := relate(here, n.address)
		namesPage := relation >= somePage || relation == earlierPage || relation == numberGoesUp && current < minRecordID
		isFirstPage := n.value == 1 && relation != unrelated
		startsAtOne := numbers[0].value == 1 && !datedPath.MatchString(n.address.Path) // and is no calendar
		return namesPage || isFirstPage || startsAtOne
	})
}
