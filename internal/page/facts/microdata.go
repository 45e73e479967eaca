package facts

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// microdata returns the items below n in the form of JSON-LD, so that both are read alike.
// Hidden elements count, since much microdata is in meta elements.
func microdata(n *html.Node) (entities []gjson.Result) {
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode || isUnrelated(child) {
			continue
		}
		if dom.HasAttr(child, "itemscope") && !dom.HasAttr(child, "itemprop") {
			entities = appendEntities(entities, gjson.Parse(itemJSON(child)), 0)
		}
		entities = append(entities, microdata(child)...)
	}
	return entities
}

func itemJSON(item *html.Node) string {
	var names []string
	values := map[string][]string{}
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			if n.Type != html.ElementNode || isUnrelated(n) {
				continue
			}
			if properties := strings.Fields(dom.Attr(n, "itemprop")); len(properties) > 0 {
				text := propertyJSON(n)
				for _, name := range properties {
					names, values[name] = append(names, name), append(values[name], text)
				}
			}
			if !dom.HasAttr(n, "itemscope") {
				visit(n)
			}
		}
	}
	visit(item)
	var object jsonpath.Object
	object.Add("@type", jsonpath.Quote(dom.Attr(item, "itemtype")))
	for _, name := range names {
		switch all := values[name]; len(all) {
		case 0: // it has been added
		case 1:
			object.Add(name, all[0])
		default:
			object.Add(name, "["+strings.Join(all, ",")+"]")
		}
		delete(values, name)
	}
	return object.String()
}

func propertyJSON(n *html.Node) string {
	if dom.HasAttr(n, "itemscope") {
		return itemJSON(n)
	}
	link := dom.Attr(n, "href")
	// The standard takes a link's address, but <a itemprop="author">Ann</a> means the name.
	if name := dom.Attr(n, "itemprop"); n.Data == "a" && name != "url" && name != "image" {
		link = ""
	}
	return jsonpath.Quote(cmp.Or(dom.Attr(n, "content"), dom.Attr(n, "datetime"), dom.Attr(n, "src"), link, dom.Attr(n, "value"), dom.Text(n)))
}
