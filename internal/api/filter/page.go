package filter

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// OnPage returns the filters that a list's page offers: in links, and in the controls of forms that are sent by GET.
// What is inside one of the cards is about that record, and is left out.
func OnPage(r recipe.Recipe, page *dom.Page, cards []*html.Node) Filters {
	p := &pageFilters{request: newRequest(r), page: page, options: map[string]*option{}}
	var inputs []string
	dates := map[string]bool{}
	for n := range dom.Elements(page.Root()) {
		if !slices.Contains([]string{"a", "select", "input"}, n.Data) || isInCard(n, cards) {
			continue
		}
		name, kind := dom.Attr(n, "name"), strings.ToLower(dom.Attr(n, "type"))
		switch {
		case n.Data == "a":
			p.addLink(n)
		case name == "" || !p.filtersThisList(n):
		case n.Data == "select":
			for _, option := range optionsOf(n) {
				p.addChoice(name, option)
			}
		case kind == "radio" || kind == "checkbox":
			p.addChoice(name, p.optionOf(n))
		default:
			inputs, dates[p.addressOf(name)] = append(inputs, p.addressOf(name)), kind == "date"
		}
	}
	return Filters{Facets: p.facets(), Ranges: p.pairedRanges(inputs, dates)}
}

// pageFilters gathers the facets of a page.
type pageFilters struct {
	*request
	page    *dom.Page
	options map[string]*option // by their way
	ways    []string           // in the page's order
}

// An option is a filter of the page, with the request for each of its values.
type option struct {
	name     string
	values   []recipe.FacetValue
	requests map[string]message.Request
}

// actsOnSomething matches the parameters and paths of links that do more than show a list.
var actsOnSomething = regexp.MustCompile(`(?i)(^|[^a-z])(add|cart|basket|buy|delete|remove|vote|like|action|do|log_?out|sign_?out|token|nonce|wishlist|compare)($|[^a-z])`)

func (p *pageFilters) add(name, way string, value recipe.FacetValue, request message.Request) {
	if p.options[way] == nil {
		if len(p.ways) >= maxFacets {
			return
		}
		p.options[way], p.ways = &option{name: name, requests: map[string]message.Request{}}, append(p.ways, way)
	}
	if o := p.options[way]; o.requests[value.Text].URL == "" && len(o.values) < maxValues {
		o.values, o.requests[value.Text] = append(o.values, value), request
	}
}

func (p *pageFilters) facets() (facets []Facet) {
	for _, way := range p.ways {
		if o := p.options[way]; len(o.values) > 1 {
			only := func(value string) (message.Request, error) { return o.requests[value], nil }
			facets = append(facets, Facet{Name: o.name, Way: way, Values: o.values, Only: only})
		}
	}
	return facets
}

// addressOf returns the leaf for a parameter of the page: the request's own of that name, or else a new one.
func (p *pageFilters) addressOf(name string) string {
	if at := slices.IndexFunc(p.leaves, func(l leaf.Leaf) bool { return l.Name == name }); at >= 0 {
		return p.leaves[at].Address
	}
	return leaf.Join(p.holders[len(p.holders)-1], name)
}

// filtersThisList reports whether a control is in no form, or in one that leads back to this page by GET.
func (p *pageFilters) filtersThisList(control *html.Node) bool {
	return !isInside(control, func(form *html.Node) bool {
		if form.Data != "form" {
			return false
		}
		target := p.page.Resolve(dom.Attr(form, "action"))
		leadsElsewhere := dom.Attr(form, "action") != "" && (target == nil || target.Path != p.page.Address.Path)
		return leadsElsewhere || strings.EqualFold(dom.Attr(form, "method"), "post")
	})
}

func (p *pageFilters) addChoice(name string, choice recipe.FacetValue) {
	address := p.addressOf(name)
	if isOpenValue(choice.Text) || !p.isOpen(address) || !mayBeFacet(name) {
		return
	}
	if request, err := p.set(address, choice.Text); err == nil {
		p.add(name, address, choice, request)
	}
}

func mayBeFacet(name string) bool {
	return !isSearchOrSort.MatchString(name) && !actsOnSomething.MatchString(name)
}

func (p *pageFilters) labelOf(input *html.Node) string {
	for _, label := range p.page.Find("label[for]").Nodes {
		if dom.Attr(label, "for") == dom.Attr(input, "id") {
			return dom.Text(label)
		}
	}
	return textAround(input)
}

// addLink takes a link that has a count or stands among the filters, and that adds to the page's address.
func (p *pageFilters) addLink(link *html.Node) {
	target := p.page.Resolve(dom.Attr(link, "href"))
	if target == nil || message.Origin(target.String()) != message.Origin(p.page.Address.String()) {
		return
	}
	count, isCounted := countOfLink(link)
	if isCounted && count == 0 || !isCounted && !isInside(link, isPanelOfFilters) {
		return
	}
	if target.Path == p.page.Address.Path {
		p.addQueryLink(target, count)
	} else if isCounted {
		p.addPathLink(target, count)
	}
}

// addQueryLink takes the parameters that a link adds. They are put into the list's own request, as the link may have
// dropped some of that.
func (p *pageFilters) addQueryLink(target *url.URL, count int) {
	request, own, linked := p.recipe.Request, p.page.Address.Query(), target.Query()
	var names, values []string
	for _, name := range slices.Sorted(maps.Keys(linked)) {
		if slices.Equal(linked[name], own[name]) || isSearchOrSort.MatchString(name) || isOpenValue(linked.Get(name)) {
			continue
		}
		if len(linked[name]) > 1 || !p.isOpen(p.addressOf(name)) || !mayBeFacet(name) {
			return
		}
		var err error
		if request, err = leaf.Set(request, p.addressOf(name), linked.Get(name)); err != nil {
			return
		}
		names, values = append(names, name), append(values, linked.Get(name))
	}
	if len(names) == 0 {
		return
	}
	// The links of a price's bands may have both ends or only one, and are all one facet.
	name := strings.Join(names, ", ")
	if shared := rangeName.FindString(names[0]); shared != "" && len(names) <= 2 {
		name = shared
	}
	text := strings.Join(values, "..")
	if name != names[0] {
		text = strings.Join(names, ", ") + " " + text
	}
	p.add(name, p.addressOf(name), recipe.FacetValue{Text: text, Count: count}, request)
}

// addPathLink takes a link to a page below the list's own, as /teas/green is below /teas. The home page has all others below it.
func (p *pageFilters) addPathLink(target *url.URL, count int) {
	own := strings.TrimSuffix(p.page.Address.Path, "/")
	added, isBelow := strings.CutPrefix(target.Path, own+"/")
	if own == "" || !isBelow || !p.recipe.FollowsLinks() || actsOnSomething.MatchString(added) {
		return
	}
	folder, value := path.Split(strings.TrimSuffix(added, "/"))
	if request, err := p.set("path", target.EscapedPath()); err == nil && value != "" {
		p.add(cmp.Or(strings.Trim(folder, "/"), "section"), "path "+own+"/"+folder, recipe.FacetValue{Text: value, Count: count}, request)
	}
}
