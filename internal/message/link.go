package message

import (
	"regexp"
	"slices"
	"strings"
)

const linkParameter = `\s*;\s*([^\s=;,]*)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*)))?`

var (
	link      = regexp.MustCompile(`<([^>]*)>((?:` + linkParameter + `)*)`)
	parameter = regexp.MustCompile(linkParameter)
)

// Link returns the target of the Link header (RFC 8288) with the relation, as it is written, or "".
func (r Response) Link(relation string) string {
	for _, found := range link.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		for _, p := range parameter.FindAllStringSubmatch(found[2], -1) {
			if !strings.EqualFold(p[1], "rel") {
				continue
			}
			if slices.Contains(strings.Fields(strings.ToLower(p[2]+p[3])), relation) {
				return strings.TrimSpace(found[1])
			}
			break // only the first rel counts
		}
	}
	return ""
}
