package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// metaNames gives each fact the meta elements that may state it, the best first.
// Those that describe the site, such as og:site_name, are missing on purpose.
var metaNames = []struct{ name, keys string }{
	{"title", "og:title twitter:title"},
	{"description", "og:description description twitter:description"},
	{"image", "og:image og:image:url og:image:secure_url twitter:image"},
	{"price", "product:price:amount og:price:amount"},
	{"currency", "product:price:currency og:price:currency"},
	{"availability", "product:availability og:availability"},
	{"brand", "product:brand og:brand"},
	{"condition", "product:condition"},
	{"sku", "product:retailer_item_id"},
	{"isbn", "book:isbn"},
	{"author", "author article:author book:author"},
	{"published", "article:published_time book:release_date"},
	{"modified", "article:modified_time og:updated_time"},
	{"category", "article:section product:category"},
	{"tags", "article:tag book:tag video:tag"},
	{"keywords", "keywords"},
}

func (fs *Facts) addMeta(page *dom.Page) {
	contents := map[string][]string{}
	for _, n := range page.Find("meta[content]").Nodes {
		key := strings.ToLower(cmp.Or(dom.Attr(n, "property"), dom.Attr(n, "name")))
		contents[key] = append(contents[key], dom.Attr(n, "content"))
	}
	for _, meta := range metaNames {
		for key := range strings.FieldsSeq(meta.keys) {
			values := slices.Clone(contents[key])
			if meta.name != "tags" {
				values = values[:min(len(values), 1)]
			}
			fs.add(Fact{Source: Meta, Name: meta.name, Values: values})
		}
	}
}
