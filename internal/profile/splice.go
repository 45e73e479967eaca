package profile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	encodings "golang.org/x/text/encoding/unicode"
)

// A document is the text of a profile, with its byte-order mark and line endings, in which values can be replaced.
// An edit that finds nothing at its path does nothing, so the caller has to check the result.
type document struct {
	text     string
	encoding encoding.Encoding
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

// at returns the value at a path as it is written, or nil, and whether it stands inside {…}.
func (d document) at(path []string) (value *yaml.Node, isInFlow bool) {
	r := &reader{masked: map[position]bool{}}
	r.readLines([]byte(d.text))
	value, _ = r.parse(r.text()) // a text that an edit has broken has no values
	for _, key := range path {
		isInFlow = value != nil && value.Style&yaml.FlowStyle != 0
		_, value = entryOf(value, key)
	}
	return value, isInFlow
}

func entryOf(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if pair[0].Value == name {
				return pair[0], pair[1]
			}
		}
	}
	return nil, nil
}

// replace puts a value in place of the scalar or the alias at a path. A scalar keeps its kind of quotes.
func (d *document) replace(path []string, value *yaml.Node) {
	old, isInFlow := d.at(path)
	if old == nil {
		return
	}
	if quotes := old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle); quotes != 0 && value.Kind == yaml.ScalarNode {
		value = &yaml.Node{Kind: yaml.ScalarNode, Tag: value.Tag, Value: value.Value, Style: quotes}
	}
	start, end := d.span(old)
	d.splice(start, end, render(value, isInFlow))
}

// set gives a key of the mapping at a path a value. A new key comes first.
func (d *document) set(path []string, key string, value *yaml.Node) {
	mapping, _ := d.at(path)
	_, old := entryOf(mapping, key)
	switch {
	case mapping == nil:
	case old != nil:
		d.replace(append(slices.Clip(path), key), value)
	case mapping.Kind == yaml.AliasNode:
		start, end := d.span(mapping)
		d.splice(start, end, "{<<: *"+mapping.Value+", "+key+": "+render(value, true)+"}")
	case mapping.Style&yaml.FlowStyle != 0 && len(mapping.Content) == 0:
		start, _ := d.span(mapping)
		d.splice(start+1, start+1, key+": "+render(value, true))
	case mapping.Style&yaml.FlowStyle != 0:
		start := d.offsetOf(mapping.Content[0])
		d.splice(start, start, key+": "+render(value, true)+", ")
	default:
		first := mapping.Content[0]
		start := d.offsetOf(first)
		d.splice(start, start, key+": "+render(value, false)+lineEnding.FindString(d.text)+strings.Repeat(" ", first.Column-1))
	}
}

var (
	lineEnding  = regexp.MustCompile(`\r\n|\r|\n`)
	commaAfter  = regexp.MustCompile(`^[ \t]*,[ \t]*`)
	commaBefore = regexp.MustCompile(`,[ \t]*$`)
	blankRest   = regexp.MustCompile(`^[ \t]*(\r\n|\r|\n|$)`)
	properties  = regexp.MustCompile(`^([&!]\S*\s+)*`) // an anchor or a tag before a value
	quotedText  = regexp.MustCompile(`(?s)^('([^']|'')*'|"([^"\\]|\\.)*")`)
	blockHeader = regexp.MustCompile(`^[|>][^\r\n]*`)
)

// remove deletes a key of the mapping at a path, and its line if nothing else is on that.
func (d *document) remove(path []string, name string) {
	mapping, _ := d.at(path)
	key, value := entryOf(mapping, name)
	if key == nil {
		return
	}
	start := d.offsetOf(key)
	_, end := d.span(value)
	if comma := commaAfter.FindString(d.text[end:]); comma != "" {
		end += len(comma)
	} else {
		start -= len(commaBefore.FindString(d.text[:start]))
	}
	lineStart := strings.LastIndexAny(d.text[:start], "\r\n") + 1
	if rest := blankRest.FindStringIndex(d.text[end:]); rest != nil && strings.TrimSpace(d.text[lineStart:start]) == "" {
		start, end = lineStart, end+rest[1]
	}
	d.splice(start, end, "")
}

func (d *document) splice(start, end int, text string) { d.text = d.text[:start] + text + d.text[end:] }

// offsetOf returns where a node starts in the text. The parser counts columns in characters.
func (d document) offsetOf(n *yaml.Node) int {
	offset := len(d.text) - len(strings.TrimLeft(d.text, "\ufeff"))
	if n.Line > 1 {
		offset = lineEnding.FindAllStringIndex(d.text, n.Line-1)[n.Line-2][1]
	}
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(d.text[offset:])
		offset += size
	}
	return offset
}

// span returns where a scalar or an alias is written, without its anchor. The parser tells only where it starts.
func (d document) span(n *yaml.Node) (start, end int) {
	start = d.offsetOf(n)
	start += len(properties.FindString(d.text[start:]))
	switch {
	case n.Kind == yaml.AliasNode:
		return start, start + len("*"+n.Value)
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return start, start + len(quotedText.FindString(d.text[start:]))
	}
	// Without quotes, the text has the value's own characters, though it may be folded over several lines.
	end = start + len(blockHeader.FindString(d.text[start:]))
	for _, word := range strings.FieldsFunc(n.Value, unicode.IsSpace) {
		end += strings.Index(d.text[end:], word) + len(word)
	}
	return start, end
}

// render writes a value on one line. Inside {…}, more characters call for quotes.
func render(value *yaml.Node, isInFlow bool) string {
	if !isInFlow {
		text, _ := dump(value) // the values are texts, or mappings of texts
		return strings.TrimSpace(text)
	}
	text := render(inFlow(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}), false)
	return text[1 : len(text)-1]
}
