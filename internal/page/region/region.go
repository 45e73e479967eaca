// Package region tells whether an element is side matter: a part of the page that stands around its content,
// such as navigation, a footer or a carousel. Start with [Of], or with [Classify] where there is no parsed page.
// It looks at one element at a time, and leaves it to the caller which kinds of side matter count, and how much.
package region

import (
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Kind is a set of kinds of side matter. The zero Kind is content.
type Kind uint

// The kinds of side matter.
const (
	Navigation Kind = 1 << iota // also breadcrumbs, and a pager that is marked up as a nav element
	Menu                        // also tabs and drop-down lists
	Pager
	Header
	Footer
	Sidebar
	Filters
	Carousel
	Dialog
	Consent // a notice about cookies
	Related // recommendations, and other teasers for what is not in the list
	Advert
	Cart // also a wish list, and products to compare
	Social

	Any = Social<<1 - 1
)

// kinds says how each kind is recognised. The tags, roles and words are separated by spaces.
var kinds = map[Kind]struct{ description, tags, roles, words string }{
	Navigation: {"navigation", "nav", "navigation", "nav navigation breadcrumb breadcrumbs"},
	Menu:       {"a menu", "", "menu menubar tablist", "menu navbar submenu megamenu dropdown"},
	Pager:      {"a pager", "", "", "pager pagination paging paginator"},
	Header:     {"a header", "header", "banner", "masthead"},
	Footer:     {"a footer", "footer", "contentinfo", "footer"},
	Sidebar:    {"a side bar", "aside", "complementary", "sidebar"},
	Filters:    {"a panel of filters", "", "", "filter filters facet facets refinement refinements refinementlist"},
	Carousel:   {"a carousel", "", "", "carousel slider swiper"},
	Dialog:     {"a dialog", "dialog", "dialog alertdialog", "modal popup"},
	Consent:    {"a consent notice", "", "", "cookie cookies consent gdpr"},
	Related:    {"a box of recommendations", "", "", "related recommend recommended recommendation recommendations"},
	Advert:     {"an advert", "", "", "ad ads advert adverts advertisement advertising promo promos promoted promotion promotions"},
	Cart:       {"a shopping cart", "", "", "cart minicart basket bag wishlist compare"},
	Social:     {"a row of social links", "", "", "social share"},
}

// substrings are looked for anywhere in a class or the id, so they also match "ProductCarousel" and "cookiebar".
var substrings = map[Kind][]string{
	Carousel: {"carousel", "slider", "swiper"},
	Consent:  {"cookie", "consent"},
	Related:  {"recommend"},
	Sidebar:  {" widget "}, // as a whole word only: a "celwidget" is a box of any kind
}

var byTag, byRole, byWord = index()

func index() (byTag, byRole, byWord map[string]Kind) {
	byTag, byRole, byWord = map[string]Kind{}, map[string]Kind{}, map[string]Kind{}
	add := func(to map[string]Kind, names string, kind Kind) {
		for name := range strings.FieldsSeq(names) {
			to[name] |= kind
		}
	}
	for kind, signs := range kinds {
		add(byTag, signs.tags, kind)
		add(byRole, signs.roles, kind)
		add(byWord, signs.words, kind)
	}
	return byTag, byRole, byWord
}

// String describes the first kind in the set for people, as in "a side bar".
func (k Kind) String() string {
	if k == 0 {
		return "content"
	}
	return kinds[1<<bits.TrailingZeros(uint(k))].description
}

// Region is the side matter that an element claims to be, by the strength of the evidence.
type Region struct {
	// Declared comes from the tag or the ARIA role, which is strong evidence.
	Declared Kind
	// Named comes from a word in a class or the id, which is weak evidence: a restaurant lists its dishes in a "menu",
	// and a wrapper called "sidebar-layout" holds the whole page.
	Named Kind
	// Hinted comes from a part of a class or the id, which is weaker still. [Region.Is] leaves it out.
	Hinted Kind
}

// Is reports whether the element is declared or named as one of the kinds.
func (r Region) Is(anyOf Kind) bool { return (r.Declared|r.Named)&anyOf != 0 }

// Element is what [Classify] needs to know of an element.
type Element struct {
	Tag   string `json:"tag"` // in lower case
	Role  string `json:"role"`
	Class string `json:"class"`
	ID    string `json:"id"`
}

// Classify returns what an element itself claims to be, whatever is around it.
func Classify(e Element) Region {
	if e.Tag == "html" || e.Tag == "body" || e.Tag == "main" || e.Role == "main" {
		return Region{} // their classes describe the whole page, as in "has-sidebar"
	}
	return Region{Declared: byTag[e.Tag] | byRole[e.Role], Named: named(e.Class) | named(e.ID), Hinted: hinted(e.Class) | hinted(e.ID)}
}

// Of is [Classify] for an element of a parsed page.
func Of(n *html.Node) Region {
	return Classify(Element{Tag: n.Data, Role: dom.Attr(n, "role"), Class: dom.Attr(n, "class"), ID: dom.Attr(n, "id")})
}

// possessive words say what an element has or lacks, not what it is, as in "layout-with-sidebar".
var possessive = dom.Set("has with without no")

func named(names string) (kind Kind) {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' }
	for name := range strings.FieldsSeq(strings.ToLower(names)) {
		for word := range strings.FieldsFuncSeq(name, isSeparator) {
			if possessive[word] {
				break
			}
			kind |= byWord[word]
		}
	}
	return kind
}

var separators = strings.NewReplacer("-", " ", "_", " ")

func hinted(names string) (kind Kind) {
	if names == "" {
		return 0
	}
	names = " " + separators.Replace(strings.ToLower(names)) + " "
	for hintedKind, parts := range substrings {
		if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(names, part) }) {
			kind |= hintedKind
		}
	}
	return kind
}
