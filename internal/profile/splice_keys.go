package profile

import "slices"

// rename changes the key of the entry at a path.
func (d *document) rename(path []string, name string) {
	d.unshareKeys(path[:len(path)-1], path[len(path)-1])
	if parent, renamed := d.at(path); renamed.key != nil {
		start, end := d.span(renamed.key)
		d.splice(start, end, render(keyNode(name), isFlow(parent)))
	}
}

// reorder puts the entries of a mapping into the order of names, which has each of its keys once.
// An entry takes its comments along. What stands between the entries, such as a blank line, stays where it is.
func (d *document) reorder(path []string, names []string) {
	d.unshareForOrder(path, names)
	_, mapping := d.at(path)
	entries := entriesOf(mapping.value)
	if len(entries) != len(names) {
		return
	}
	extents := d.extents(mapping.value)
	movesLines := !slices.ContainsFunc(extents, func(x extent) bool { return !x.hasOwnLines })
	if movesLines && isFlow(mapping.value) {
		d.endWithComma(extents[len(extents)-1])
		_, mapping = d.at(path)
		extents = d.extents(mapping.value)
	}
	bounds := func(i int) (start, end int) {
		if movesLines {
			return extents[i].top, extents[i].bottom
		}
		return extents[i].start, extents[i].end
	}
	original := d.text
	for place, name := range slices.Backward(names) {
		from, to := bounds(slices.IndexFunc(entries, func(e entry) bool { return e.name == name }))
		start, end := bounds(place)
		d.splice(start, end, original[from:to])
	}
}
