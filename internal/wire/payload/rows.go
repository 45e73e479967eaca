package payload

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var rowStart = regexp.MustCompile(`^([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),|[A-Z]{0,2}[\[{"nt\d])`)

func isRows(b body) bool { return rowStart.MatchString(b.text) }

// decodeRows reads the untrimmed body, since the stated length of a text row counts its trailing spaces.
func decodeRows(b body) (string, error) { return readRows(b.untrimmed) }

// readRows turns the payload of React Server Components (the "flight" format) into an object of its rows by id.
// A row is a line of ID:JSON, or a text of a stated length, as ID:T<length in hex>,<text>, to which other rows refer.
func readRows(text string) (string, error) {
	var ids []string
	rows, values := map[string]*node{}, 0
	for text != "" {
		start := rowStart.FindStringSubmatch(text)
		if isTextRow := start != nil && start[2] != ""; isTextRow {
			text = text[len(start[0]):]
			length, _ := strconv.ParseInt(start[2], 16, 64)
			if length > int64(len(text)) {
				return "", errTruncated
			}
			rows[start[1]] = &node{Result: gjson.Parse(jsonpath.Quote(text[:length])), isText: true}
			text = text[length:]
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch id, raw, _ := strings.Cut(strings.TrimSpace(line), ":"); {
		case start == nil: // not a row
		case jsonpath.Valid(raw):
			if values += countValues(raw); values > maxValues {
				return "", errTooManyValues
			}
			if rows[id] == nil {
				ids = append(ids, id)
			}
			rows[id] = &node{Result: gjson.Parse(raw)}
		case jsonpath.TooDeep(raw):
			return "", errTooDeep
		case strings.IndexAny(raw, "[{") == 0:
			return "", errDamaged
		}
	}
	return expandRows(ids, rows)
}
