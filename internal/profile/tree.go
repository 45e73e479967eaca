package profile

import (
	"encoding/base64"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// tree returns the root of the file's values, or nil if the file cannot be parsed.
func (r *reader) tree(file []byte) *node {
	if !r.readLines(file) {
		return nil
	}
	document := r.document()
	if document == nil || !r.withinLimits(document, nil, 0) {
		return nil
	}
	root := r.resolve(document)
	root.keyAt = root.at
	root.hasUnreadEntries = root.hasUnreadEntries || r.sectionMasked
	return root
}

func positionOf(y *yaml.Node) position { return position{y.Line, y.Column} }

// withinLimits checks the size and depth that the tree will have once its aliases are expanded, which can be
// exponential in the size of the file. via is the outermost alias that led to y, or nil.
func (r *reader) withinLimits(y, via *yaml.Node, depth int) bool {
	r.values++
	if via != nil {
		r.aliased += 1 + len(y.Value)/bytesPerAliasedValue
	} else if y.Kind == yaml.AliasNode {
		via = y
	}
	blamed := y
	if via != nil {
		blamed = via
	}
	switch {
	case depth > maxDepth:
		r.reportAt(positionOf(blamed), tooDeep)
		return false
	case r.aliased > maxAliased:
		r.reportAt(positionOf(blamed), "the aliases up to here repeat more than %d values, which no profile needs", maxAliased)
		return false
	case r.values > maxValues:
		r.reportAt(positionOf(blamed), "up to here there are more than %d keys and values; spread the site over several profiles", maxValues)
		return false
	case y.Kind == yaml.AliasNode:
		return r.withinLimits(y.Alias, via, depth)
	}
	return !slices.ContainsFunc(y.Content, func(inner *yaml.Node) bool { return !r.withinLimits(inner, via, depth+1) })
}

// resolve builds the node for a YAML value, with its aliases, merges and variables expanded.
func (r *reader) resolve(y *yaml.Node) *node {
	if y.Kind == yaml.AliasNode {
		n := r.resolve(y.Alias)
		n.at = positionOf(y)
		return n
	}
	n := &node{kind: y.Kind, at: positionOf(y), origin: positionOf(y), flow: y.Style&yaml.FlowStyle != 0}
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!") {
		r.reject(n, "YAML takes ! for the start of a tag; put the value in quotes")
	}
	switch y.Kind {
	case yaml.MappingNode:
		r.resolveEntries(n, y)
	case yaml.SequenceNode:
		for i, inner := range y.Content {
			entry := r.resolve(inner)
			entry.parent, entry.key, entry.keyAt = n, strconv.Itoa(i), entry.at
			n.children = append(n.children, entry)
		}
	default:
		r.resolveScalar(n, y)
	}
	return n
}

func (r *reader) resolveEntries(n *node, y *yaml.Node) {
	var merged []*node
	mergeAt, lineOfKey := 0, map[string]int{}
	for pair := range slices.Chunk(y.Content, 2) {
		key, entry := pair[0], r.resolve(pair[1])
		entry.keyAt = positionOf(key)
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		entry.key = key.Value
		entry.keyOnly = n.flow && entry.null && entry.written == "" && !r.followsColon(entry.origin)
		switch {
		case key.Kind != yaml.ScalarNode:
			n.hasUnreadEntries = true
			r.reportKey(entry, "a key is a text; put quotes around one that starts with [ or {")
		case r.masked[entry.keyAt] || r.isGarbled(key.Value): // already reported
			n.hasUnreadEntries = true
		case key.Style == 0 && startsWithCurlyQuote(key.Value):
			n.hasUnreadEntries = true
			r.reportKey(entry, curlyQuotes)
		case lineOfKey[entry.key] > 0 && !entry.keyOnly:
			r.reportKey(entry, "%s is already given on line %d; keep one of the two", display(entry.key), lineOfKey[entry.key])
		case key.Tag == "!!merge":
			lineOfKey[entry.key] = entry.keyAt.line
			mergeAt, merged = len(n.children), r.merged(n, entry)
		default:
			n.children = append(n.children, entry)
			if !entry.keyOnly {
				lineOfKey[entry.key] = entry.keyAt.line
			}
		}
	}
	// A mapping's own keys override merged ones, and an earlier merge overrides a later one.
	merged = slices.DeleteFunc(merged, func(entry *node) bool {
		given := lineOfKey[entry.key] > 0
		lineOfKey[entry.key] = entry.keyAt.line
		return given
	})
	n.children = slices.Insert(n.children, mergeAt, merged...)
	for _, entry := range n.children {
		entry.parent = n
	}
}

// merged returns the entries that the value of << brings into a mapping.
func (r *reader) merged(into, value *node) (entries []*node) {
	sources := []*node{value}
	if value.kind == yaml.SequenceNode {
		sources = value.children
	}
	for _, source := range sources {
		if source.kind != yaml.MappingNode {
			r.reject(source, "<< takes an alias of keys with values, such as <<: *price, or a list of such aliases")
		}
		into.hasUnreadEntries = into.hasUnreadEntries || source.hasUnreadEntries || source.broken
		if !source.broken {
			entries = append(entries, source.children...)
		}
	}
	return entries
}

// isGarbled reports whether a text has a stand-in for a character that could not be read.
func (r *reader) isGarbled(text string) bool { return r.garbled && strings.Contains(text, "\ufffd") }

func (r *reader) followsColon(at position) bool {
	line := r.line(at.line)
	i := min(at.column-1, len(line)) - 1
	for i >= 0 && isBlank(line[i]) {
		i--
	}
	return i >= 0 && line[i] == ':'
}

func (r *reader) resolveScalar(n *node, y *yaml.Node) {
	n.text, n.written, n.null = y.Value, y.Value, y.Tag == "!!null"
	n.plain, n.doubleQuoted = y.Style&^yaml.TaggedStyle == 0, y.Style&yaml.DoubleQuotedStyle != 0
	source := skipProperties(r.restOfLine(n.at))
	if length := len([]rune(y.Value)); n.plain && length <= len(source) && string(source[:length]) == y.Value {
		rest := skipBlanks(source[length:])
		n.hashFollows = startsLikeID(rest)
	}
	valueAt := position{n.at.line, len(r.line(n.at.line)) - len(source) + 1}
	switch {
	case r.masked[valueAt] || r.isGarbled(n.text): // already reported
		n.broken = true
	case n.plain && startsWithCurlyQuote(n.text):
		r.reject(n, curlyQuotes)
	case y.Tag == "!!binary": // how Write keeps a body that is not UTF-8
		bytes, err := base64.StdEncoding.DecodeString(y.Value)
		n.text = string(bytes)
		if err != nil {
			r.reject(n, "!!binary takes base64")
		}
	case !n.broken && strings.Contains(n.text, "${"):
		r.expand(n)
	}
	if len(n.text) > maxTextLength {
		r.reject(n, "this value is longer than %d KiB; shorten it, or check that its quote is closed", maxTextLength>>10)
	}
}

// startsLikeID tells #id, which YAML takes for a comment, from a comment that was meant as one.
func startsLikeID(text []rune) bool {
	return len(text) > 1 && text[0] == '#' && !isBlank(text[1]) && text[1] != '#'
}

// variable matches ${NAME}, the escape $${, and a ${ that starts neither.
var variable = regexp.MustCompile(`\$\$\{|\$\{(?:\w+\})?`)

// expand fills in ${NAME} from the environment. It works on parsed values, so that a variable's value is never read as YAML.
func (r *reader) expand(n *node) {
	expandedAll := true
	n.text = variable.ReplaceAllStringFunc(n.text, func(reference string) string {
		switch reference {
		case "$${":
			return "${"
		case "${":
			expandedAll = false
			r.report(n, "a variable is written ${NAME}, with letters, digits and _ only; write $${ for the text ${")
			return ""
		}
		name := reference[2 : len(reference)-1]
		value, set := reference, true
		if !r.keepsVariables {
			value, set = os.LookupEnv(name)
		} else if !n.fromVariable {
			r.withVariables = append(r.withVariables, n)
		}
		n.fromVariable = true
		n.variables = append(n.variables, filledVariable{name, value})
		if !set {
			expandedAll = false
			r.report(n, "%s is not set in the environment; set %s, or write $${ for the text ${", display(reference), display(name))
		}
		return value
	})
	n.broken = !expandedAll
}
