package leaf

import (
	"regexp"
	"strings"
)

// multipartCodec reads a multipart form.
type multipartCodec struct{ boundary string }

var fieldName = regexp.MustCompile(`\bname="([^"]*)"`)

func (c multipartCodec) split(text string) []part {
	var parts []part
	at := 0
	for section := range strings.SplitSeq(text, "\r\n--"+c.boundary) {
		head, value, ok := strings.Cut(section, "\r\n\r\n")
		if name := fieldName.FindStringSubmatch(head); ok && name != nil {
			parts = append(parts, part{name: name[1], value: value, start: at + len(section) - len(value), end: at + len(section)})
		}
		at += len(section) + len("\r\n--"+c.boundary)
	}
	return withUniqueSteps(parts)
}

func (multipartCodec) encode(_ string, _ part, value string) string { return value }
