package profile

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// expectValue rejects an empty value. Like the other expect methods, it reports whether the node is still usable.
func (r *reader) expectValue(n *node) bool {
	remedy := "give it a value, or leave it out"
	if n.required {
		remedy = "give it a value"
	}
	switch {
	case n.isLostToComment():
		comment := skipBlanks(r.restOfLine(n.origin))
		r.reportAt(position{n.origin.line, len(r.line(n.origin.line)) - len(comment) + 1}, hashComment)
		n.broken = true
	case n.null && n.written != "":
		r.reject(n, "%s is empty, as YAML takes %s without quotes for no value; %s", n.subject(), n.shown(), remedy)
	case n.fromVariable && n.text == "":
		r.reject(n, "%s is empty, as %s is in the environment; %s", n.subject(), n.shown(), remedy)
	case n.text == "" && len(n.children) == 0 && n.usable():
		n.broken = true
		if !n.hasUnreadEntries {
			r.reportKey(n, "%s is empty; %s", n.subject(), remedy)
		}
	}
	return n.usable()
}

func (r *reader) expectMapping(n *node, wanted string) bool {
	switch {
	case n.kind == yaml.MappingNode:
	case n.plain && missingSpace.MatchString(n.written):
		r.reject(n, spaceAfterColon)
	default:
		r.reject(n, "%s takes %s", n.subject(), wanted)
	}
	return n.usable()
}

func (r *reader) expectText(n *node) bool {
	switch {
	case n.kind == yaml.ScalarNode:
	case n.flow && n.kind == yaml.SequenceNode && len(n.children) == 1:
		r.reject(n, takenForList)
	case n.flow:
		r.reject(n, "%s takes one text, not %s; put quotes around a text that starts with [ or {", n.subject(), n.shown())
	default:
		r.reject(n, "%s takes one text, not %s", n.subject(), n.shown())
	}
	return n.usable()
}

// CSS takes these characters for letters, so such a selector compiles and finds nothing.
var (
	curlyInSelector    = regexp.MustCompile(`\[[^\]'"]*=\s*[“”„‘’‚]`)
	oddSpaceInSelector = regexp.MustCompile(`^[^'"]*[^\PZ ]`)
)

// expectIntactPattern rejects a selector or a regular expression that may be valid, but is not what the user meant:
// YAML has cut it at a # or unescaped its \b, or a word processor has changed its quotes or spaces.
func (r *reader) expectIntactPattern(n *node) bool {
	switch {
	case n.hashFollows && !n.null:
		r.reject(n, hashComment)
	case n.doubleQuoted && strings.Contains(n.written, "\b"):
		r.reject(n, backslashes)
	case n.key == "regex":
	case oddSpaceInSelector.MatchString(n.written):
		r.reject(n, "the selector holds a no-break or wide space, which CSS takes for a letter; use a plain space")
	case curlyInSelector.MatchString(n.written):
		r.reject(n, `CSS takes curly quotes for part of the value; use straight ones, as in [lang="en"]`)
	}
	return n.usable()
}
