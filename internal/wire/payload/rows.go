package payload

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	rowStart = regexp.MustCompile(`^([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|[A-Z]{0,2}[\[{"nt\d])`)
	marked   = regexp.MustCompile(`[\[:,]"\$(?:[^"\\]|\\.)*"`)
)

// mostReferred is how many bytes the texts of an answer may add to it: each may be referred to any number of times.
const mostReferred = 64 << 20

var errReferred = fmt.Errorf("the texts that its rows refer to come to more than %d MiB", mostReferred>>20)

// rows reads React's payload format: lines of ID:JSON, and texts of a given length, as ID:T<length>,<text>.
func rows(text string) (string, error) {
	var ids []string
	byID, texts := map[string]string{}, map[string]string{}
	for text != "" {
		start := rowStart.FindStringSubmatch(text)
		if start != nil && start[2] != "" {
			text = text[len(start[0]):]
			length, _ := strconv.ParseInt(start[2], 16, 64)
			if length > int64(len(text)) {
				return "", errCut
			}
			texts[start[1]] = jsonpath.Quote(text[:length])
			text = text[length:]
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch id, raw, _ := strings.Cut(strings.TrimSpace(line), ":"); {
		case start == nil:
		case jsonpath.Valid(raw):
			if byID[id] == "" {
				ids = append(ids, id)
			}
			byID[id] = raw
		case jsonpath.TooDeep(raw):
			return "", errDeep
		case strings.IndexAny(raw, "[{") == 0:
			return "", errBroken
		}
	}
	var document jsonpath.Object
	added := 0
	for _, id := range ids {
		row := marked.ReplaceAllStringFunc(byID[id], func(found string) string {
			if added > mostReferred {
				return found
			}
			plain := found[:1] + unmark(found[1:], texts)
			added += max(len(plain)-len(found), 0)
			return plain
		})
		if added > mostReferred {
			return "", errReferred
		}
		document.Add(id, row)
	}
	return document.String(), nil
}

// unmark turns a string with React's mark for a date, a long number, a long text or a dollar sign into a plain value.
func unmark(raw string, texts map[string]string) string {
	body := raw[2 : len(raw)-1]
	switch {
	case body == "undefined":
		return "null"
	case texts[body] != "":
		return texts[body]
	case strings.HasPrefix(body, "$"):
		return `"` + body + `"`
	case strings.HasPrefix(body, "D"), strings.HasPrefix(body, "n"):
		return `"` + body[1:] + `"`
	}
	return raw
}
