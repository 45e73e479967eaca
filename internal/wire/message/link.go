package message

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const linkParameter = `\s*;\s*([^\s=;,]*)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*)))?`

var (
	link       = regexp.MustCompile(`<([^>]*)>((?:` + linkParameter + `)*)`)
	parameter  = regexp.MustCompile(linkParameter)
	quotedPair = regexp.MustCompile(`\\(.)`)
)

// Link returns the target of the link with the relation, such as "next", in the Link header (RFC 8288), or "".
// The target is not resolved.
func (r Response) Link(relation string) string {
	for _, found := range link.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		parameters := parametersOf(found[2])
		if slices.Contains(strings.Fields(strings.ToLower(parameters["rel"])), relation) && r.isOwnAnchor(parameters["anchor"]) {
			return strings.TrimSpace(found[1])
		}
	}
	return ""
}

// parametersOf returns the first value of each parameter, by its name in lower case.
func parametersOf(text string) map[string]string {
	values := map[string]string{}
	for _, p := range slices.Backward(parameter.FindAllStringSubmatch(text, -1)) {
		values[strings.ToLower(p[1])] = quotedPair.ReplaceAllString(p[2], "$1") + strings.TrimSpace(p[3])
	}
	return values
}

// isOwnAnchor reports whether a link is about this response, and not about another resource that its anchor names.
// The query is ignored, since another page of the same list differs only in that.
func (r Response) isOwnAnchor(anchor string) bool {
	own, err := url.Parse(r.URL)
	if err != nil || anchor == "" {
		return true
	}
	resolved, err := own.Parse(anchor)
	return err == nil && Origin(resolved.String()) == Origin(r.URL) && resolved.Path == own.Path
}
