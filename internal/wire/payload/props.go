package payload

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// propsIn returns the props that the components of a Next.js page get, from the rows in its HTML. It is nil if they cannot be read.
//
// The numbers of the rows and the places of the elements change from page to page, so a path through them would not last.
// The result has the props by name. Each name has an array, with a value for each component that gets such a prop.
// Components that are repeated for a list count as one, whose value is an array:
//
//	<Grid products={[a, b]} total={9}/>                 {"products": [[a, b]], "total": [9]}
//	{[a, b].map(p => <Card key={p.id} product={p}/>)}   {"product": [[a, b]]}
func propsIn(flight string) *datum {
	rows, err := readRows(strings.ToValidUTF8(flight, "?")) // one byte for one, as a text row states its length
	if err != nil {
		return nil
	}
	root := gjson.Get(rows, "0|@ugly") // all other rows that the page uses are expanded into this one
	tree, err := datumOf(root.Raw)
	if err != nil {
		return nil
	}
	props, _ := collectProps(tree)
	return groupByName(props)
}

// An element is ["$", type, key, props].
const elementType, elementKey, elementProps = 1, 2, 3

func isElement(d *datum) bool {
	return d.kind == array && len(d.members) > elementProps && d.members[0].raw == `"$"` && d.members[elementProps].kind == object
}

// collectProps returns the props of the components in a value, and whether the value has any element.
func collectProps(d *datum) (props []namedDatum, hasElement bool) {
	if isElement(d) {
		return propsOfElement(d), true
	}
	for _, member := range d.members {
		inner, innerHasElement := collectProps(member)
		props, hasElement = append(props, inner...), hasElement || innerHasElement
	}
	// React demands a key of each element that is made for a list.
	hasKey := func(member *datum) bool { return isElement(member) && member.members[elementKey].raw != "null" }
	if d.kind == array && slices.ContainsFunc(d.members, hasKey) {
		grouped := groupByName(props)
		props = nil
		for pair := range slices.Chunk(grouped.members, 2) {
			props = append(props, namedDatum{pair[0].text(), pair[1]})
		}
	}
	return props, hasElement
}

func propsOfElement(element *datum) (props []namedDatum) {
	own := element.members[elementProps]
	// The type of a component is a reference to its code, and that of a tag is its name. Next.js wraps each layout in a
	// router, whose prop named error would pass for a failure.
	isSitesComponent := strings.HasPrefix(element.members[elementType].raw, `"$`) && own.get("parallelRouterKey") == nil
	for pair := range slices.Chunk(own.members, 2) {
		inner, hasElement := collectProps(pair[1])
		if props = append(props, inner...); isSitesComponent && !hasElement {
			props = append(props, namedDatum{pair[0].text(), pair[1]})
		}
	}
	return props
}
