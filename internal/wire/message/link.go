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

// Link returns the target of the Link header (RFC 8288) with the relation, as it is written, or "".
func (r Response) Link(relation string) string {
	for _, found := range link.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		parameters := parametersOf(found[2])
		if slices.Contains(strings.Fields(strings.ToLower(parameters["rel"])), relation) && r.isAt(parameters["anchor"]) {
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

// isAt reports whether a link's anchor is the answer's own address. The query does not count: it is the same list.
func (r Response) isAt(anchor string) bool {
	own, err := url.Parse(r.URL)
	if err != nil || anchor == "" {
		return true
	}
	context, err := own.Parse(anchor)
	return err == nil && Origin(context.String()) == Origin(r.URL) && context.Path == own.Path
}
