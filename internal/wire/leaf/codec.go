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

// withUniqueSteps gives each part a step of its own, by default its name. Repeats are numbered: tag, tag#2, tag#3.
func withUniqueSteps(parts []part) []part {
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

// splice returns the escaped form of value, given raw, the escaped form of old. Where the two values start or end alike,
// it keeps the bytes of raw, because sites differ in what they escape, and some insist on their own way.
// The function width tells how many bytes the next character or escape takes in raw, and how many it decodes to.
func splice(raw, old, value string, width func(raw string) (int, int), escape func(string) string) string {
	head, tail := commonEnds(old, value)
	// Walk raw and old in step up to the common tail, and note where the common head ends in each.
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
	keptTail := len(old) - oldAt
	return raw[:rawHead] + escape(value[oldHead:len(value)-keptTail]) + raw[rawAt:]
}

// commonEnds returns how many bytes two texts share at their start, in whole characters, and then at their end.
func commonEnds(old, value string) (head, tail int) {
	shorter := min(len(old), len(value))
	for head < shorter && old[head] == value[head] {
		head++
	}
	for head > 0 && head < len(value) && !utf8.RuneStart(value[head]) {
		head--
	}
	for tail < shorter-head && old[len(old)-1-tail] == value[len(value)-1-tail] {
		tail++
	}
	return head, tail
}
