package profile

import (
	"bytes"
	"cmp"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	encodings "golang.org/x/text/encoding/unicode"
)

// A document is the text of a profile, with its byte-order mark and line endings. It is changed by splicing, in four
// ways: put, remove, rename and reorder. They work on values as they are written, and never see what a variable holds.
// An edit that finds nothing at its path does nothing, so the caller has to check the result.
type document struct {
	text     string
	encoding encoding.Encoding
	// changesAliases lets a change of an anchored value reach its aliases. Otherwise they keep the value that they had.
	changesAliases bool
}

func decodeDocument(file []byte) (document, error) {
	var d document
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}) || len(file) >= 2 && file[1] == 0:
		d.encoding = encodings.UTF16(encodings.LittleEndian, encodings.IgnoreBOM)
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}) || len(file) >= 2 && file[0] == 0:
		d.encoding = encodings.UTF16(encodings.BigEndian, encodings.IgnoreBOM)
	default:
		d.encoding = encoding.Nop
	}
	text, err := d.encoding.NewDecoder().Bytes(file)
	d.text = string(text)
	return d, err
}

// resolved returns the document's values, with aliases, merges and variables expanded.
func (d document) resolved() *node {
	return (&reader{masked: map[position]bool{}}).tree([]byte(d.text))
}

// root parses the text. It returns nil for a text that an edit has broken.
func (d document) root() *yaml.Node {
	r := &reader{masked: map[position]bool{}}
	r.readLines([]byte(d.text))
	root, _ := r.parse(r.text())
	return root
}

// at returns the entry that is written at a path, and the collection that has it. It follows no alias.
func (d document) at(path []string) (parent *yaml.Node, found entry) {
	found.value = d.root()
	for _, name := range path {
		parent, found = found.value, entryOf(found.value, name)
	}
	return parent, found
}

// value returns a copy of the value at a path with its aliases and merges expanded, or nil.
func (d document) value(path []string) *yaml.Node {
	value := standalone(d.root())
	for _, name := range path {
		value = entryOf(value, name).value
	}
	return value
}

func (d *document) splice(start, end int, text string) { d.text = d.text[:start] + text + d.text[end:] }

// newLine returns the file's line ending, and the indent of the next line.
func (d document) newLine(indent int) string {
	return cmp.Or(lineEnding.FindString(d.text), "\n") + strings.Repeat(" ", indent)
}

// render writes a value on one line. Inside {…}, more characters call for quotes.
func render(value *yaml.Node, isInFlow bool) string {
	if isInFlow || value.Kind != yaml.ScalarNode {
		text := renderBlock(inFlow(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}))
		return text[1 : len(text)-1]
	}
	return renderBlock(value)
}

// renderBlock writes a value in its own style, which may take several lines.
func renderBlock(value *yaml.Node) string {
	text, _ := dump(value) // the nodes are our own, and have no aliases
	return strings.TrimSuffix(text, "\n")
}

func takesLines(value *yaml.Node) bool { return len(value.Content) > 0 && !isFlow(value) }

// renderEntry writes an entry for a collection whose entries start at that indent.
func (d document) renderEntry(e entry, isInFlow bool, indent int) string {
	const step = 2 // the indent of a level, and the width of "- "
	value, below := render(e.value, isInFlow), d.newLine(indent+step)
	isBlock := takesLines(e.value) && !isInFlow
	if isBlock {
		value = strings.ReplaceAll(renderBlock(e.value), "\n", below)
	}
	switch {
	case e.key == nil && isInFlow:
		return value
	case e.key == nil:
		return "- " + value
	case isBlock:
		return render(e.key, isInFlow) + ":" + below + value
	}
	return render(e.key, isInFlow) + ": " + value
}
