package profile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// This file finds where things are written in a document's text. The parser tells only where a value starts.

var (
	lineEnding  = regexp.MustCompile(`\r\n|\r|\n`)
	properties  = regexp.MustCompile(`^([&!]\S*\s+(#[^\r\n]*\s+)*)*`) // an anchor or a tag before a value
	filler      = regexp.MustCompile(`^(\s|#[^\r\n]*)*`)              // blanks and comments
	flowEnd     = regexp.MustCompile(`^([\s,:]|#[^\r\n]*)*[\]}]`)
	quotedText  = regexp.MustCompile(`(?s)^('([^']|'')*'|"([^"\\]|\\.)*")`)
	blockHeader = regexp.MustCompile(`^[|>][^\r\n]*`)
	explicitKey = regexp.MustCompile(`\?[ \t]+$`)
	endsLine    = regexp.MustCompile(`^[ \t]*,?[ \t]*(#.*)?$`)
	nextComment = regexp.MustCompile(`^(?:\r\n|\r|\n)( *)#[^\r\n]*`)
)

// An entry is a key with its value, or an item of a list. The key of an item is its index.
type entry struct {
	name       string
	key, value *yaml.Node
}

func entriesOf(collection *yaml.Node) (entries []entry) {
	switch {
	case collection == nil:
	case collection.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(collection.Content, 2) {
			entries = append(entries, entry{aliased(pair[0]).Value, pair[0], pair[1]})
		}
	case collection.Kind == yaml.SequenceNode:
		for i, item := range collection.Content {
			entries = append(entries, entry{name: strconv.Itoa(i), value: item})
		}
	}
	return entries
}

// entryOf returns the entry of that name, which is zero if there is none.
func entryOf(collection *yaml.Node, name string) entry {
	for _, e := range entriesOf(collection) {
		if e.name == name && !e.isMerge() {
			return e
		}
	}
	return entry{}
}

func (e entry) isMerge() bool { return e.key != nil && e.key.Tag == "!!merge" }

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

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

// span returns where a value is written, without its anchor.
func (d document) span(n *yaml.Node) (start, end int) {
	start = d.offsetOf(n)
	if n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 {
		return start, start
	}
	start += len(properties.FindString(d.text[start:]))
	switch {
	case n.Kind == yaml.AliasNode:
		return start, start + len("*"+n.Value)
	case n.Kind != yaml.ScalarNode:
		return start, d.collectionEnd(n, start)
	case n.Style&quoted != 0:
		return start, start + len(quotedText.FindString(d.text[start:]))
	}
	// Without quotes, the text has the value's own characters, though it may be folded over several lines.
	end = start + len(blockHeader.FindString(d.text[start:]))
	for _, word := range strings.FieldsFunc(n.Value, unicode.IsSpace) {
		end += strings.Index(d.text[end:], word) + len(word)
	}
	return start, end
}

const quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle

func (d document) collectionEnd(n *yaml.Node, start int) int {
	end := start + 1
	if len(n.Content) > 0 {
		_, end = d.span(n.Content[len(n.Content)-1])
	}
	if isFlow(n) && !d.lacksBraces(n) {
		end += len(flowEnd.FindString(d.text[end:]))
	}
	return end
}

// lacksBraces reports whether a mapping is a single pair in a list, as in [field: price].
func (d document) lacksBraces(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && isFlow(n) && len(n.Content) > 0 && positionOf(n) == positionOf(n.Content[0])
}

// An extent is where an entry is written. An entry that has its lines to itself also has the comments that belong to it:
// those right above it, the one behind it, and those below it that are indented further.
type extent struct {
	start, end  int // from the key or the dash to the end of the value
	hasOwnLines bool
	top, bottom int // with its comments, and without the last line ending
}

// extents returns where each entry of a collection is written.
func (d document) extents(collection *yaml.Node) (all []extent) {
	previousEnd, _ := d.span(collection)
	previousBottom := 0
	for _, e := range entriesOf(collection) {
		var x extent
		switch {
		case e.key != nil:
			x.start = d.offsetOf(e.key)
			x.start -= len(explicitKey.FindString(d.before(x.start)))
		case isFlow(collection):
			x.start = d.offsetOf(e.value)
		default:
			x.start = previousEnd + len(filler.FindString(d.text[previousEnd:]))
		}
		_, x.end = d.span(e.value)
		x.top, x.bottom = x.start, x.end
		if x.hasOwnLines = isBlankText(d.before(x.start)) && endsLine.MatchString(d.after(x.end)); x.hasOwnLines {
			x.top = d.commentsAbove(x.start, previousBottom)
		}
		if x.hasOwnLines || !isFlow(collection) {
			x.bottom = d.commentsBelow(x.end, len(d.before(x.start)))
		}
		all, previousEnd, previousBottom = append(all, x), x.end, x.bottom
	}
	return all
}

// commentsAbove returns the start of the comment lines right above an entry, going no further back than limit.
func (d document) commentsAbove(start, limit int) int {
	indent := len(d.before(start))
	top := start - indent
	for {
		lineEnd := top - len(d.lineEndingBefore(top))
		line := d.before(lineEnd)
		comment := strings.TrimLeft(line, " ")
		if lineEnd <= limit || !strings.HasPrefix(comment, "#") || len(line)-len(comment) > indent {
			return top
		}
		top = lineEnd - len(line)
	}
}

// commentsBelow returns the end of an entry's last line, or of the comments below it that are indented further.
func (d document) commentsBelow(end, indent int) int {
	bottom := end + len(d.after(end))
	for {
		comment := nextComment.FindStringSubmatch(d.text[bottom:])
		if comment == nil || len(comment[1]) <= indent {
			return bottom
		}
		bottom += len(comment[0])
	}
}

// before returns the part of a line that comes before an offset, and after returns the rest.
func (d document) before(offset int) string {
	return strings.TrimLeft(d.text[strings.LastIndexAny(d.text[:offset], "\r\n")+1:offset], "\ufeff")
}

func (d document) after(offset int) string {
	if length := strings.IndexAny(d.text[offset:], "\r\n"); length >= 0 {
		return d.text[offset : offset+length]
	}
	return d.text[offset:]
}

// lineEndingBefore returns the line ending that comes before a line's start, which is "" for the first line.
func (d document) lineEndingBefore(lineStart int) string {
	for _, ending := range []string{"\r\n", "\r", "\n"} {
		if strings.HasSuffix(d.text[:lineStart], ending) {
			return ending
		}
	}
	return ""
}

func isBlankText(text string) bool { return strings.Trim(text, " \t") == "" }
