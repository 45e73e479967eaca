package payload

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/jsonpath"
)

var (
	rowStart = regexp.MustCompile(`^([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|[A-Z]{0,2}[\[{"nt\d])`)
	marked   = regexp.MustCompile(`[\[:,]"\$(?:[^"\\]|\\.)*"`)
)

// rows reads React's payload format: lines of ID:JSON, and texts of a given length, as ID:T<length>,<text>.
func rows(text string) (string, error) {
	var ids []string
	byID, texts := map[string]string{}, map[string]string{}
	for text != "" {
		start := rowStart.FindStringSubmatch(text)
		if start != nil && start[2] != "" {
			length, _ := strconv.ParseInt(start[2], 16, 64)
			end := min(len(start[0])+int(length), len(text))
			texts[start[1]], text = jsonpath.Quote(text[len(start[0]):end]), text[end:]
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if id, raw, _ := strings.Cut(line, ":"); start != nil && gjson.Valid(raw) {
			ids, byID[id] = append(ids, id), raw
		} else if start != nil && strings.IndexAny(raw, "[{") == 0 {
			return "", errBroken
		}
	}
	var document jsonpath.Object
	for _, id := range ids {
		document.Add(id, marked.ReplaceAllStringFunc(byID[id], func(found string) string {
			return found[:1] + unmark(found[1:], texts)
		}))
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
