package profile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// put makes the value at a path equal to a wanted one, and rewrites only the parts that differ. It adds what is missing
// on the way there.
func (d *document) put(path []string, want *yaml.Node) {
	have := d.value(path)
	switch {
	case have == nil:
		d.add(path, want)
	case isSame(have, want):
	case have.Kind != want.Kind || len(have.Content) == 0:
		d.replace(path, want)
	case want.Kind == yaml.SequenceNode:
		d.putItems(path, have.Content, want.Content)
	default:
		// Keys are removed last, so that the mapping is never empty.
		for _, e := range entriesOf(want) {
			d.put(below(path, e.name), e.value)
		}
		for _, e := range entriesOf(have) {
			if entryOf(want, e.name).value == nil {
				d.remove(below(path, e.name), keepComments)
			}
		}
	}
}

// putItems removes the items that are in the way of one that stays, so that this one keeps its comments.
func (d *document) putItems(path []string, have, want []*yaml.Node) {
	for i, item := range want {
		itemPath := below(path, strconv.Itoa(i))
		for len(have) > 0 && !hasItem(want[i:], have[0]) && hasItem(have, item) {
			d.remove(itemPath, dropComments)
			have = have[1:]
		}
		d.put(itemPath, item)
		have = have[min(1, len(have)):]
	}
	for range have {
		d.remove(below(path, strconv.Itoa(len(want))), dropComments)
	}
}

func hasItem(items []*yaml.Node, item *yaml.Node) bool {
	return slices.ContainsFunc(items, func(other *yaml.Node) bool { return isSame(other, item) })
}

func isSame(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, isSame)
}

func below(path []string, names ...string) []string { return slices.Concat(path, names) }

// leadingKeys are added at the top of their mapping, where a reader looks for them. Other keys are added at its end.
var leadingKeys = []string{"name", "follow", "css", "place", "above", "json"}

// add adds an entry to a collection. A parent that is missing, or has a short form, becomes a mapping.
func (d *document) add(path []string, value *yaml.Node) {
	if len(path) == 0 {
		return
	}
	parentPath, name := path[:len(path)-1], path[len(path)-1]
	if parent := d.value(parentPath); parent == nil || len(parent.Content) == 0 {
		d.put(parentPath, mappingOf(name, value))
		return
	}
	d.unshare(path)
	parent, _ := d.at(path)
	if parent == nil || len(parent.Content) == 0 {
		return
	}
	added := entry{value: value}
	if parent.Kind == yaml.MappingNode {
		added.key = keyNode(name)
	}
	extents := d.extents(parent)
	first, last := extents[0], extents[len(extents)-1]
	indent := len(d.before(last.start))
	text := d.renderEntry(added, isFlow(parent), indent)
	leads := slices.Contains(leadingKeys, name) && !isFieldsPath(parentPath)
	switch {
	case leads && isFlow(parent):
		d.splice(first.start, first.start, text+", ")
	case leads:
		d.splice(first.start, first.start, text+d.newLine(indent))
	case !isFlow(parent):
		d.splice(last.bottom, last.bottom, d.newLine(indent)+text)
	case last.hasOwnLines:
		d.splice(last.bottom, last.bottom, d.newLine(indent)+text+",")
		d.endWithComma(last)
	default:
		d.splice(last.end, last.end, ", "+text)
	}
}

func mappingOf(key string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{keyNode(key), value}}
}

var (
	commaAfter   = regexp.MustCompile(`^[ \t]*,[ \t]*`)
	commaBefore  = regexp.MustCompile(`,[ \t]*$`)
	blockComment = regexp.MustCompile(`^[|>]\S*([ \t]+#[^\r\n]*)`) // as in css: >- # why
	onlyColon    = regexp.MustCompile(`^\s*:\s*$`)
)

func (d *document) endWithComma(x extent) {
	if !commaAfter.MatchString(d.text[x.end:]) {
		d.splice(x.end, x.end, ",")
	}
}

// replace puts a value in place of the whole of another. A text keeps its kind of quotes.
func (d *document) replace(path []string, value *yaml.Node) {
	d.unshare(path)
	parent, old := d.at(path)
	if old.value == nil { // it comes from a merge, which a key of the mapping's own overrides
		d.add(path, value)
		return
	}
	if quotes := old.value.Style & quoted; quotes != 0 && value.Tag == "!!str" && value.Style == 0 {
		value = &yaml.Node{Kind: yaml.ScalarNode, Tag: value.Tag, Value: value.Value, Style: quotes}
	}
	start, end := d.span(old.value)
	text := render(value, isFlow(parent))
	if header := blockComment.FindStringSubmatch(d.text[start:end]); header != nil {
		text += header[1]
	}
	if old.key == nil || isFlow(parent) {
		d.splice(start, end, text)
		return
	}
	_, keyEnd := d.span(old.key)
	switch {
	case takesLines(value): // below the key's line, where a comment may be
		newLine, lineEnd := d.newLine(old.key.Column+1), end+len(d.after(end))
		d.splice(lineEnd, lineEnd, newLine+strings.ReplaceAll(renderBlock(value), "\n", newLine))
		d.splice(len(strings.TrimRight(d.text[:start], " \t")), end, "")
	case takesLines(old.value) && onlyColon.MatchString(d.text[keyEnd:start]):
		d.splice(keyEnd, end, ": "+text)
	default:
		d.splice(start, end, text)
	}
}
