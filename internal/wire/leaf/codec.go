package leaf

import (
	"cmp"
	"mime"
	"regexp"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A codec is one way of packing values into a text. To teach pagedrain another, write it and add it to [sniff].
type codec interface {
	split(text string) []part
	// encode returns the bytes that replace raw, which is p as it stands in the text, to give p the value.
	encode(raw string, p part, value string) string
}

// A container is a codec whose parts can be added and left out.
type container interface {
	add(text, name, value string) (string, bool)
	remove(text string, parts []part, at int) string
}

// A part is one value in a text.
type part struct {
	step        string // its step in an address, unique within the text
	name        string // if the text gives it one
	value       string // decoded
	nameStart   int    // an offset in the text, from which the part is cut when it is removed
	start, end  int    // the offsets of its encoded value
	null, piece bool   // as in [Leaf]
	quoted      bool   // a piece that is the inside of a string literal
}

var (
	formShape = regexp.MustCompile(`^[\w.$%\[\]-]+=[^&=\s][^&\s]*(&[^&\s]*)*$|^[\w.$%\[\]-]+=&[^\s]*=[^\s]*$`)
	urlShape  = regexp.MustCompile(`^(https?://[^/\s]+)?(/[^\s?]*(\?\S*)?|\?\S+)$`)
	number    = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
)

// sniff picks the codec for a value by its looks, or nil if there is nothing inside it.
func sniff(value string) codec {
	switch {
	case value == "" || number.MatchString(value):
		return nil
	case isJSON(value):
		return jsonCodec{}
	case isLines(value):
		return linesCodec{}
	case isBase64(value):
		return base64Codec{}
	case urlShape.MatchString(value):
		return urlCodec{}
	case formShape.MatchString(value):
		return formCodec{}
	}
	return textCodec{}
}

func bodyCodec(request message.Request) codec {
	mediaType, parameters, _ := mime.ParseMediaType(request.Headers["Content-Type"])
	switch {
	case mediaType == "multipart/form-data":
		return multipartCodec{parameters["boundary"]}
	case mediaType == "application/x-www-form-urlencoded" && !isJSON(request.Body):
		return formCodec{}
	}
	return sniff(request.Body)
}

func isJSON(text string) bool {
	trimmed := strings.TrimSpace(text)
	return trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[') && jsonpath.Valid(text)
}

// repeatMark stands between a repeated name and its number, as in tag#2.
const repeatMark = "#"

// withUniqueSteps gives each part a step of its own, by default its name. Repeats are numbered: tag, tag#2, tag#3.
func withUniqueSteps(parts []part) []part {
	uses := map[string]int{}
	for i, p := range parts {
		wanted := cmp.Or(p.step, p.name)
		step := wanted
		for uses[step] > 0 {
			uses[wanted]++
			step = wanted + repeatMark + strconv.Itoa(uses[wanted])
		}
		uses[step] = 1
		parts[i].step = step
	}
	return parts
}
