package leaf

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// textCodec cuts any other text into pieces, by the first of the pieceShapes that splits it.
type textCodec struct{}

// A timestamp stays one piece, despite its punctuation.
const timestamp = `(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)`

var (
	pieceShapes = []*regexp.Regexp{
		regexp.MustCompile(`"((?:[^"\\]|\\.)*)"|'([^'\\]*)'|` + timestamp + `|\b(\d+)\b`), // quoted strings and numbers, as in a GraphQL query
		regexp.MustCompile(timestamp + `|([^\s,;:|~=()<>{}\[\]]+)`),                       // what stands between punctuation
		regexp.MustCompile(`^(.+)\.[a-z]{2,5}$`),                                          // the stem of a file name
		regexp.MustCompile(`(\d+)`),                                                       // runs of digits
	}
	wordBefore = regexp.MustCompile(`([A-Za-z_]+)[^A-Za-z_\d]*$`)
)

// nameLookback is how many bytes before a piece are searched for the word that names it, as "first" does in "first: 20".
const nameLookback = 40

func (textCodec) split(text string) []part {
	shapes := pieceShapes
	if !strings.ContainsAny(text, `"'`) {
		shapes = shapes[1:]
	}
	for _, shape := range shapes {
		var parts []part
		for _, found := range shape.FindAllStringSubmatchIndex(text, maxInnerLeaves) {
			span := found[2:] // moves on to the group that matched
			for span[0] < 0 {
				span = span[2:]
			}
			p := part{step: "#" + strconv.Itoa(len(parts)+1), value: text[span[0]:span[1]], start: span[0], end: span[1], piece: true}
			if literal, ok := stringLiteral(text, p); ok {
				p.value, p.quoted = gjson.Parse(literal).Str, true
			}
			if word := wordBefore.FindStringSubmatch(text[max(0, p.start-nameLookback):p.start]); word != nil {
				p.name = word[1]
			}
			parts = append(parts, p)
		}
		if len(parts) > 0 && parts[0].value != text {
			return parts
		}
	}
	return nil
}

// stringLiteral returns a piece with its quotes, if it is a string as GraphQL and JSON write one.
func stringLiteral(text string, p part) (string, bool) {
	if p.start == 0 || p.end == len(text) || text[p.start-1] != '"' {
		return "", false
	}
	literal := text[p.start-1 : p.end+1]
	return literal, jsonpath.Valid(literal)
}

func (textCodec) encode(raw string, p part, value string) string {
	if !p.quoted {
		return value
	}
	literal := jsonCodec{}.encode(`"`+raw+`"`, p, value)
	return literal[1 : len(literal)-1]
}
