package payload

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	rowStart     = regexp.MustCompile(`^([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|[A-Z]{0,2}[\[{"nt\d])`)
	dollarString = regexp.MustCompile(`[\[:,]"\$(?:[^"\\]|\\.)*"`)
)

// maxExpansion is how many bytes may be added by filling in references to text rows.
// A small answer could refer to one text any number of times.
const maxExpansion = 64 << 20

var errTooMuchExpansion = fmt.Errorf("the texts that its rows refer to come to more than %d MiB", maxExpansion>>20)

// decodeRows turns the payload of React Server Components into an object of its rows by id.
// A row is a line of ID:JSON, or a text of a stated length, as ID:T<length in hex>,<text>, to which other rows refer.
func decodeRows(text string) (string, error) {
	var ids []string
	byID, texts := map[string]string{}, map[string]string{}
	for text != "" {
		start := rowStart.FindStringSubmatch(text)
		if isTextRow := start != nil && start[2] != ""; isTextRow {
			text = text[len(start[0]):]
			length, _ := strconv.ParseInt(start[2], 16, 64)
			if length > int64(len(text)) {
				return "", errTruncated
			}
			texts[start[1]] = jsonpath.Quote(text[:length])
			text = text[length:]
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch id, raw, _ := strings.Cut(strings.TrimSpace(line), ":"); {
		case start == nil: // not a row
		case jsonpath.Valid(raw):
			if byID[id] == "" {
				ids = append(ids, id)
			}
			byID[id] = raw
		case jsonpath.TooDeep(raw):
			return "", errTooDeep
		case strings.IndexAny(raw, "[{") == 0:
			return "", errDamaged
		}
	}
	return joinRows(ids, byID, texts)
}

// joinRows builds the object of the rows, with their references to texts filled in.
func joinRows(ids []string, byID, texts map[string]string) (string, error) {
	var document jsonpath.Object
	added := 0
	for _, id := range ids {
		row := dollarString.ReplaceAllStringFunc(byID[id], func(found string) string {
			if added > maxExpansion {
				return found
			}
			plain := found[:1] + decodeDollarString(found[1:], texts)
			added += max(len(plain)-len(found), 0)
			return plain
		})
		if added > maxExpansion {
			return "", errTooMuchExpansion
		}
		document.Add(id, row)
	}
	return document.String(), nil
}

// decodeDollarString turns one of React's special strings into plain JSON: "$undefined", "$1f" for a text row,
// "$$5" for a text that starts with a dollar sign, "$D…" for a date and "$n…" for a big integer.
func decodeDollarString(raw string, texts map[string]string) string {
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
