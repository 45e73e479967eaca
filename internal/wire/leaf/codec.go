package leaf

import (
	"cmp"
	"mime"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A codec is one way of packing values into a text. To teach pagedrain another, write it and add it to [sniff].
type codec interface {
	split(text string) []part
	// encode returns what stands in place of raw, the bytes of p, when p's value becomes value.
	encode(raw string, p part, value string) string
}

// A container is a codec whose parts can be added and left out.
type container interface {
	add(text, name, value string) (string, bool)
	remove(text string, parts []part, at int) string
}

// A part is one value in a text.
type part struct {
	step        string // in an address; unique within the text
	name        string // if the text gives one
	value       string
	entry       int // where its name starts
	start, end  int // where its value stands
	null, piece bool
}

var (
	formShape    = regexp.MustCompile(`^[\w.$%\[\]-]+=[^&=\s][^&\s]*(&[^&\s]*)*$|^[\w.$%\[\]-]+=&[^\s]*=[^\s]*$`)
	addressShape = regexp.MustCompile(`^(https?://[^/\s]+)?(/[^\s?]*(\?\S*)?|\?\S+)$`)
	number       = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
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
	case addressShape.MatchString(value):
		return addressCodec{}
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

// numbered gives each part a step of its own: the one that it has or else its name, with a number if that is taken.
func numbered(parts []part) []part {
	uses := map[string]int{}
	for i, p := range parts {
		wanted := cmp.Or(p.step, p.name)
		step := wanted
		for uses[step] > 0 {
			uses[wanted]++
			step = wanted + "#" + strconv.Itoa(uses[wanted])
		}
		uses[step] = 1
		parts[i].step = step
	}
	return parts
}

// splice writes value in place of old and keeps raw, old's escaped form, at both ends where the two agree:
// sites differ in what they escape, and some insist on their own way.
// width tells how many bytes of raw its next unit takes, and how many it decodes to.
func splice(raw, old, value string, width func(raw string) (int, int), escape func(string) string) string {
	head, tail := 0, 0
	for head < min(len(old), len(value)) && old[head] == value[head] {
		head++
	}
	for head > 0 && head < len(value) && !utf8.RuneStart(value[head]) {
		head--
	}
	for tail < min(len(old), len(value))-head && old[len(old)-1-tail] == value[len(value)-1-tail] {
		tail++
	}
	rawAt, oldAt, rawHead, oldHead := 0, 0, 0, 0
	for rawAt < len(raw) && oldAt < len(old)-tail {
		rawWidth, oldWidth := width(raw[rawAt:])
		rawAt, oldAt = rawAt+rawWidth, oldAt+oldWidth
		if oldAt <= head {
			rawHead, oldHead = rawAt, oldAt
		}
	}
	if oldAt > len(old) {
		return escape(value)
	}
	return raw[:rawHead] + escape(value[oldHead:len(value)-(len(old)-oldAt)]) + raw[rawAt:]
}
