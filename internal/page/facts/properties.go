package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	// ignoredProperties are about the site, about other things, or for search engines alone.
	ignoredProperties = dom.Set(`url sameAs mainEntity mainEntityOfPage isPartOf hasPart breadcrumb potentialAction publisher logo
		review reviews comment isRelatedTo isSimilarTo isAccessoryOrSparePartFor itemListElement itemReviewed itemOffered
		suggestedAnswer inLanguage thumbnailUrl primaryImageOfPage speakable interactionStatistic bestRating worstRating
		priceValidUntil valueAddedTaxIncluded shippingDetails hasMerchantReturnPolicy offerCount`)
	// inlinedProperties hold an object whose properties read well as the entity's own: price, and not offers_price.
	inlinedProperties = dom.Set("offers priceSpecification aggregateRating reviewRating hasVariant address geo jobLocation nutrition")
	// usualNames are what a person calls the properties whose names in schema.org are awkward.
	usualNames = map[string]string{
		"name": "title", "headline": "title", "articleBody": "text", "articleSection": "category",
		"datePublished": "published", "dateModified": "modified", "priceCurrency": "currency", "itemCondition": "condition",
		"ratingValue": "rating", "hiringOrganization": "company", "baseSalary": "salary", "minValue": "min", "maxValue": "max", "unitText": "unit",
		"streetAddress": "street", "addressLocality": "city", "addressRegion": "region", "addressCountry": "country",
		"recipeIngredient": "ingredients", "recipeInstructions": "instructions",
	}
)

// maxDepth is as deep as useful values lie, as in hasVariant, offers, priceSpecification, price.
// It also ends a circle of references.
const maxDepth = 4

// A flattener turns the nested properties of an entity into facts.
type flattener struct {
	facts    *Facts
	entities map[string]gjson.Result // by the @id with which a property may refer to one
	referred int                     // the bytes of the entities that references have led to
}

// maxReferredBytes bounds the work on references. An entity with 40 properties that refer to itself has 40⁵ values.
const maxReferredBytes = 4 << 20

func newFlattener(facts *Facts, entities []gjson.Result) *flattener {
	f := &flattener{facts: facts, entities: map[string]gjson.Result{}}
	for _, entity := range slices.Backward(entities) { // of two with one id, the first counts
		f.entities[entity.Get(`\@id`).Str] = entity
	}
	return f
}

// addProperties adds an object's properties, with the prefix before each name.
func (f *flattener) addProperties(object gjson.Result, prefix string, depth int) {
	if depth > maxDepth {
		return
	}
	var inlined []gjson.Result
	for key, property := range object.ForEach {
		values := f.resolve(property)
		isInnerTitle := depth > 0 && (key.Str == "name" || key.Str == "description") // of an offer, say
		isIgnored := strings.HasPrefix(key.Str, "@") || ignoredProperties[key.Str] || isInnerTitle
		name := prefix + cmp.Or(usualNames[key.Str], Name(key.Str))
		switch {
		case isIgnored || len(values) == 0:
		case key.Str == "additionalProperty":
			for _, pair := range values {
				f.add(prefix+Name(pair.Get("name").Str), textsOf(pair.Get("value").Array(), pair.Get("unitText").Str))
			}
		case key.Str == "image":
			f.add(name, []string{cmp.Or(values[0].Str, values[0].Get("url").Str, values[0].Get("contentUrl").Str)})
		case inlinedProperties[key.Str] && values[0].IsObject():
			inlined = append(inlined, values[0]) // the first offer or variant is the one that the page shows
		case len(textsOf(values, "")) > 0:
			f.add(name, textsOf(values, ""))
			if key.Str == "location" {
				inlined = append(inlined, f.resolve(values[0].Get("address"))...)
			}
		case key.Str == "value":
			f.addProperties(values[0], prefix, depth+1)
		default:
			f.addProperties(values[0], name+"_", depth+1)
		}
	}
	for _, inner := range inlined { // these come last, so that the object's own properties keep their names
		if inner.IsObject() {
			f.addProperties(inner, prefix, depth+1)
		}
	}
}

func (f *flattener) add(name string, values []string) {
	f.facts.add(Fact{Source: Schema, Name: strings.TrimSuffix(name, "_value"), Values: values})
}

// resolve returns a property's values, with each mere reference replaced by the entity that it refers to.
func (f *flattener) resolve(property gjson.Result) []gjson.Result {
	values := slices.DeleteFunc(property.Array(), func(v gjson.Result) bool { return v.Type == gjson.Null || v.Raw == `""` })
	for i, v := range values {
		id := v.Get(`\@id`).Str
		if id == "" || v.Get("name").Exists() {
			continue
		}
		if entity, found := f.entities[id]; found && f.referred < maxReferredBytes {
			values[i] = entity
			f.referred += len(entity.Raw)
		}
	}
	return values
}

// textsOf returns the distinct texts of some values. An object stands for its name, as a brand or an author does.
func textsOf(values []gjson.Result, unit string) (texts []string) {
	seen := map[string]bool{}
	for _, v := range values {
		text := jsonpath.Text(v)
		if v.Type == gjson.JSON {
			text = cmp.Or(v.Get("text").Str, v.Get("name").Str, quantityOf(v))
		}
		if text = strings.TrimSpace(plainText(text) + " " + unit); text != unit && !seen[text] {
			texts, seen[text] = append(texts, text), true
		}
	}
	return texts
}

// quantityOf returns a text such as "1.2 kg" for an object that is a number with a unit, or else "".
func quantityOf(object gjson.Result) string {
	number := object.Get("value")
	if !number.Exists() || number.Type == gjson.JSON {
		return ""
	}
	return jsonpath.Text(number) + " " + cmp.Or(object.Get("unitText").Str, object.Get("unitCode").Str, object.Get("currency").Str)
}

var (
	vocabulary = regexp.MustCompile(`^https?://schema\.org/`)
	closingTag = regexp.MustCompile(`</\w+>|<br\s*/?>`)
)

// plainText removes what sites leave in their structured data: markup, entities, and the address before a term such as InStock.
func plainText(text string) string {
	text = html.UnescapeString(vocabulary.ReplaceAllString(text, ""))
	if closingTag.MatchString(text) {
		if fragment, err := dom.ParseFragment(text, ""); err == nil {
			return dom.Text(fragment.Root())
		}
	}
	return text
}
