package profile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// This file writes out the aliases and merges that are in the way of an edit, so that the edit changes one value only.

func aliased(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// standalone returns a copy of a value without aliases, merges, anchors and comments, which can be written anywhere.
func standalone(n *yaml.Node) *yaml.Node {
	if n == nil {
		return nil
	}
	n = aliased(n)
	if n.Kind == yaml.ScalarNode {
		if n.Tag == "!!str" {
			return keyNode(n.Value) // not textNode: the value is as it was written, with its variables
		}
		return &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value}
	}
	copied := inFlow(&yaml.Node{Kind: n.Kind})
	for _, e := range entriesOf(n) {
		switch {
		case e.isMerge():
			copied.Content = append(copied.Content, mergedInto(n, e.value).Content...)
		case e.key != nil:
			copied.Content = append(copied.Content, keyNode(e.name), standalone(e.value))
		default:
			copied.Content = append(copied.Content, standalone(e.value))
		}
	}
	return copied
}

// mergedInto returns the entries that the value of << adds to a mapping's own.
func mergedInto(mapping, merge *yaml.Node) *yaml.Node {
	added, sources := &yaml.Node{Kind: yaml.MappingNode}, []*yaml.Node{standalone(merge)}
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	for _, source := range sources {
		for _, e := range entriesOf(source) {
			if entryOf(mapping, e.name).value == nil && entryOf(added, e.name).value == nil {
				added.Content = append(added.Content, e.key, e.value)
			}
		}
	}
	return added
}

// spellOut makes sure that the collection at a path is written there, and does not come from an alias or a merge.
// An alias of a mapping becomes a merge, so that the keys that are not changed stay shared.
func (d *document) spellOut(path []string) {
	for depth := 1; depth <= len(path); depth++ {
		if _, e := d.at(path[:depth]); e.value == nil {
			d.expandMerge(path[:depth-1], path[depth-1])
		}
		switch parent, e := d.at(path[:depth]); {
		case e.value == nil:
		case e.value.Kind == yaml.AliasNode && e.value.Alias.Kind == yaml.MappingNode:
			start, end := d.span(e.value)
			d.splice(start, end, "{<<: *"+e.value.Value+"}")
		case e.value.Kind == yaml.AliasNode || d.lacksBraces(e.value):
			d.writeOut(parent, e.value)
		}
	}
}

// unshare prepares the entry at a path for a change: its collection is written there, and no other value depends on it.
func (d *document) unshare(path []string) {
	parent := path[:len(path)-1]
	d.spellOut(parent)
	if isFieldsPath(parent) { // a key that overrides a merged one would change the order of the columns
		d.expandMerge(parent, path[len(parent)])
	}
	if !d.changesAliases {
		d.expandAliases(func(_, anchor []string) bool { return hasPrefix(path, anchor) || hasPrefix(anchor, path) })
	}
}

// unshareKeys prepares the mapping at a path for a change of some of its keys. Their values may stay shared.
func (d *document) unshareKeys(path []string, keys ...string) {
	d.spellOut(path)
	for _, key := range keys {
		d.expandMerge(path, key)
	}
	d.expandAliases(func(_, anchor []string) bool { return hasPrefix(path, anchor) })
}

// unshareForOrder prepares a mapping for a new order of its keys, in which no alias may come before its anchor.
func (d *document) unshareForOrder(path, keys []string) {
	d.unshareKeys(path, keys...)
	place := func(inner []string) int {
		if len(inner) > len(path) && hasPrefix(inner, path) {
			return slices.Index(keys, inner[len(path)])
		}
		return -1
	}
	d.expandAliases(func(alias, anchor []string) bool { return place(alias) >= 0 && place(alias) < place(anchor) })
}

func hasPrefix(path, prefix []string) bool {
	return len(prefix) <= len(path) && slices.Equal(path[:len(prefix)], prefix)
}

// writeOut replaces a value by its standalone copy.
func (d *document) writeOut(parent, value *yaml.Node) {
	start, end := d.span(value)
	d.splice(start, end, render(standalone(value), isFlow(parent)))
}

// expandMerge replaces the << of the mapping at a path by the entries that it stands for, if it offers that key.
func (d *document) expandMerge(path []string, key string) {
	_, mapping := d.at(path)
	for _, e := range entriesOf(mapping.value) {
		if e.isMerge() && entryOf(mergedInto(nil, e.value), key).value != nil {
			d.writeOutMerge(mapping.value, e)
		}
	}
}

func (d *document) writeOutMerge(mapping *yaml.Node, merge entry) {
	x := d.extents(mapping)[slices.Index(entriesOf(mapping), merge)]
	indent := len(d.before(x.start))
	var texts []string
	for _, e := range entriesOf(mergedInto(mapping, merge.value)) {
		texts = append(texts, d.renderEntry(e, isFlow(mapping), indent))
	}
	switch {
	case len(texts) == 0:
		d.cut(mapping, merge, keepComments)
	case isFlow(mapping):
		d.splice(x.start, x.end, strings.Join(texts, ", "))
	default:
		d.splice(x.start, x.end, strings.Join(texts, d.newLine(indent)))
	}
}

// expandAliases writes out each alias that is chosen, by its own path and that of its anchor.
func (d *document) expandAliases(isChosen func(alias, anchor []string) bool) {
	// Writing out an alias moves what comes after it, so the text is parsed again each time.
	for before := ""; d.text != before; {
		before = d.text
		search := aliasSearch{isChosen, map[*yaml.Node][]string{}}
		switch parent, found := search.first(d.root(), nil); {
		case found.isMerge():
			d.writeOutMerge(parent, found)
		case found.value != nil:
			d.writeOut(parent, found.value)
		}
	}
}

type aliasSearch struct {
	isChosen func(alias, anchor []string) bool
	anchors  map[*yaml.Node][]string // the path of each anchor that has been passed
}

// first returns the first entry in a collection that is a chosen alias, or a merge that has one.
func (s aliasSearch) first(collection *yaml.Node, path []string) (parent *yaml.Node, found entry) {
	for _, e := range entriesOf(collection) {
		inner := below(path, e.name)
		if e.value.Anchor != "" {
			s.anchors[e.value] = inner
		}
		if anchor, isAlias := s.anchors[e.value.Alias]; isAlias && s.isChosen(inner, anchor) {
			return collection, e
		}
		if parent, found = s.first(e.value, inner); found.value != nil && e.isMerge() {
			return collection, e
		} else if found.value != nil {
			return parent, found
		}
	}
	return nil, entry{}
}
