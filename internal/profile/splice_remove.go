package profile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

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

// cut takes the text of an entry out of its collection, with the comma that sets it off.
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
