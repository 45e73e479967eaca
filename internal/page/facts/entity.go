package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// addStructuredData adds the properties of the page's own entity. Microdata fills in what JSON-LD lacks.
func (fs *Facts) addStructuredData(page *dom.Page) {
	for _, entities := range [][]gjson.Result{linkedData(page), microdata(page.Root())} {
		if own, found := ownEntity(page, entities); found {
			newFlattener(fs, entities).addProperties(own, "", 0)
		}
	}
}

// linkedData returns the entities of a page's JSON-LD.
func linkedData(page *dom.Page) (entities []gjson.Result) {
	for _, script := range page.Find(`script[type="application/ld+json"]`).Nodes {
		if script.FirstChild != nil {
			// Many sites break lines inside a string, which JSON forbids.
			entities = appendEntities(entities, gjson.Parse(strings.Join(strings.Fields(script.FirstChild.Data), " ")), 0)
		}
	}
	return entities
}

// appendEntities appends the entities in a value, and those for which they are only a wrapper.
func appendEntities(entities []gjson.Result, data gjson.Result, depth int) []gjson.Result {
	for _, entity := range data.Array() {
		if entity.IsObject() && depth <= maxDepth {
			entities = appendEntities(append(entities, entity), entity.Get(`\@graph`), depth+1)
			entities = appendEntities(entities, entity.Get("mainEntity"), depth+1)
		}
	}
	return entities
}

var (
	// furnitureType matches the types that describe the site or a part of the page, and never a record.
	furnitureType = regexp.MustCompile(`^(WebSite|Blog|\w*List|ListItem|SiteNavigationElement|WP\w+|\w+Action|FAQPage|Comment|)$`)
	// supportingType matches the types that a page also uses for its owner, its author and its pictures.
	supportingType = regexp.MustCompile(`(Organization|Corporation|Business|Store|Person|Brand|ImageObject|Question)$`)
)

// The weights of the signs that an entity is the page's own. It needs a sum above zero.
const (
	ordinaryTypeWeight = 2
	pageTypeWeight     = -5 // a WebPage has the heading and the address, and must still lose to the Article on it
	headingWeight      = 3
	sameAddressWeight  = 3
	otherAddressWeight = -2
)

// ownEntity returns the entity that the page is about. Of equally likely ones, it takes the first.
func ownEntity(page *dom.Page, entities []gjson.Result) (own gjson.Result, found bool) {
	var headings []string
	for _, n := range page.Find("h1").Nodes {
		headings = append(headings, Fold(dom.Text(n)))
	}
	best := 0
	for _, entity := range entities {
		if score := ownScore(page, headings, entity); score > best {
			own, best = entity, score
		}
	}
	return own, best > 0
}

func ownScore(page *dom.Page, headings []string, entity gjson.Result) (score int) {
	kind := typeOf(entity)
	isPage, isSupporting := strings.HasSuffix(kind, "Page"), supportingType.MatchString(kind)
	switch {
	case furnitureType.MatchString(kind):
		return 0
	case isPage:
		score = pageTypeWeight
	case !isSupporting:
		score = ordinaryTypeWeight
	}
	name := Fold(plainText(cmp.Or(entity.Get("headline").Str, entity.Get("name").Str)))
	if name != "" && slices.Contains(headings, name) {
		score += headingWeight
	}
	// The address of a supporting entity is often that of whichever page it stands on, and so tells nothing.
	if address := page.Resolve(entity.Get("url").Str); entity.Get("url").Str != "" && address != nil {
		switch isSame := lastSegment(address.Path) == lastSegment(page.Address.Path); {
		case !isSame:
			score += otherAddressWeight
		case !isSupporting:
			score += sameAddressWeight
		}
	}
	return score
}

// typeOf returns an entity's first type, such as Product, without the address of its vocabulary.
func typeOf(entity gjson.Result) string {
	if types := entity.Get(`\@type`).Array(); len(types) > 0 {
		return lastSegment(types[0].Str)
	}
	return ""
}

// lastSegment returns the end of a path. A shop may show one product at /products/kettle and /sale/products/kettle.
func lastSegment(path string) string {
	path = strings.TrimSuffix(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}
