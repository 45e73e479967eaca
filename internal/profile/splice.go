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

// putItems first removes the items that are one too many, so that the others stay with their comments.
func (d *document) putItems(path []string, have, want []*yaml.Node) {
	surplus := len(have) - len(want)
	for i, item := range slices.Backward(have) {
		if surplus > 0 && !slices.ContainsFunc(want, func(wanted *yaml.Node) bool { return isSame(item, wanted) }) {
			d.remove(below(path, strconv.Itoa(i)), dropComments)
			surplus--
		}
	}
	for range surplus { // these repeat an item
		d.remove(below(path, strconv.Itoa(len(want))), dropComments)
	}
	for i, item := range want {
		d.put(below(path, strconv.Itoa(i)), item)
	}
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
	commaAfter  = regexp.MustCompile(`^[ \t]*,[ \t]*`)
	commaBefore = regexp.MustCompile(`,[ \t]*$`)
	onlyColon   = regexp.MustCompile(`^\s*:\s*$`)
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
	if old.key == nil || isFlow(parent) {
		d.splice(start, end, render(value, isFlow(parent)))
		return
	}
	_, keyEnd := d.span(old.key)
	switch {
	case takesLines(value): // below the key's line, where a comment may be
		newLine, lineEnd := d.newLine(old.key.Column+1), end+len(d.after(end))
		d.splice(lineEnd, lineEnd, newLine+strings.ReplaceAll(renderBlock(value), "\n", newLine))
		d.splice(len(strings.TrimRight(d.text[:start], " \t")), end, "")
	case takesLines(old.value) && onlyColon.MatchString(d.text[keyEnd:start]):
		d.splice(keyEnd, end, ": "+render(value, false))
	default:
		d.splice(start, end, render(value, false))
	}
}

// commentRule says what becomes of the comments of an entry that is removed.
type commentRule bool

const (
	keepComments commentRule = false // for a setting: the comment above it may be about the whole file
	dropComments commentRule = true  // for a field or an item: its comments would seem to be about the next one
)

// remove deletes the entry at a path, and its lines if nothing else is on them.
func (d *document) remove(path []string, comments commentRule) {
	if d.value(path) == nil {
		return
	}
	d.unshare(path)
	d.expandMerge(path[:len(path)-1], path[len(path)-1]) // also if it has its own key, or the merged one would take its place
	if parent, removed := d.at(path); removed.value != nil {
		d.cut(parent, removed, comments)
	}
}

func (d *document) cut(parent *yaml.Node, removed entry, comments commentRule) {
	x := d.extents(parent)[slices.Index(entriesOf(parent), removed)]
	start, end := x.start, x.end
	if next := end + len(filler.FindString(d.text[end:])); isFlow(parent) && strings.HasPrefix(d.text[next:], ",") {
		comma := commaAfter.FindString(d.text[next:])
		d.splice(next, next+len(comma), "")
		x.bottom = max(x.bottom-len(comma), end)
	} else if isFlow(parent) {
		start -= len(commaBefore.FindString(d.before(start)))
	}
	switch rest := d.after(end); {
	case x.hasOwnLines && comments == dropComments:
		d.removeLines(x.top, max(x.bottom, end+len(rest)))
	case x.hasOwnLines && isBlankText(rest):
		d.removeLines(start-len(d.before(start)), end+len(rest))
	case isFlow(parent):
		d.splice(start, end, "")
	case x.hasOwnLines: // its comment moves up to the indent
		d.splice(start, end+len(rest)-len(strings.TrimLeft(rest, " \t")), "")
	default: // the next key moves up behind the dash
		d.splice(start, len(d.text)-len(strings.TrimLeft(d.text[end:], " \t\r\n")), "")
	}
}

// removeLines deletes whole lines with one line ending, so that the file ends as it did.
func (d *document) removeLines(top, bottom int) {
	if ending := d.lineEndingBefore(top); ending != "" {
		d.splice(top-len(ending), bottom, "")
	} else {
		d.splice(top, bottom+len(lineEnding.FindString(d.text[bottom:])), "")
	}
}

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
