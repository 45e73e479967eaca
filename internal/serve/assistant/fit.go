package assistant

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	// A value is left out, rather than cut to fewer bytes than these. An item of an array is often a whole record.
	minItemBytes, minFieldBytes = 1024, 64

	// maxNesting is far below a site's limit, because the JSON parsers of clients give up at 128 or 200 levels.
	maxNesting = 50

	maxCutDepth   = 8 // a value that is too large at this depth becomes null
	maxListedCuts = 10
	maxPathBytes  = 120
	ellipsis      = "…"
)

// fit shortens the JSON from [encode] to a budget of bytes and to so many levels of nesting, and says what it has cut.
// The longest values are cut first, so that short ones, such as a verdict, stay whole.
func fit(encoded string, budget, levels int) (fitted string, cuts []string) {
	c := cutter{levels: levels}
	fitted = c.fit(gjson.Parse(encoded), budget, "$", 0)
	cuts = slices.Concat(c.dropped, c.shortened)
	if more := len(cuts) - maxListedCuts; more > 0 {
		cuts = append(cuts[:maxListedCuts], fmt.Sprintf("and %d more places", more))
	}
	return fitted, cuts
}

// fits reports whether encoded JSON can be sent as it is.
func fits(encoded string, budget, levels int) bool {
	return len(encoded) <= budget && !nestsDeeper(gjson.Parse(encoded), levels)
}

func nestsDeeper(value gjson.Result, levels int) bool {
	if value.Type != gjson.JSON {
		return false
	}
	for _, inner := range value.ForEach {
		if levels == 0 || nestsDeeper(inner, levels-1) {
			return true
		}
	}
	return false
}

// A cutter notes the places where it has left out whole values, and those where it has shortened a text.
type cutter struct {
	levels             int
	dropped, shortened []string
}

func (c *cutter) fit(value gjson.Result, budget int, path string, depth int) string {
	if fits(value.Raw, budget, c.levels-depth) {
		return value.Raw
	}
	path = shorten(path, maxPathBytes)
	switch {
	case value.Type == gjson.String:
		short := shorten(value.Str, budget)
		c.shortened = append(c.shortened, fmt.Sprintf("%s: %d of %d bytes are shown", path, len(short)-len(ellipsis), len(value.Str)))
		return encode(short)
	case value.Type == gjson.JSON && depth < maxCutDepth:
		return c.fitContainer(value, budget, path, depth)
	}
	c.dropped = append(c.dropped, path+": too large or too deeply nested, and shown as null")
	return "null"
}

// A member is an item of an array, or a field of an object.
type member struct {
	key, value gjson.Result
	label      string // a field's name and colon
}

// size is what the member takes with its comma, if its value may take share bytes.
func (m member) size(share int) int { return len(m.label) + min(len(m.value.Raw), share) + len(",") }

func (c *cutter) fitContainer(container gjson.Result, budget int, path string, depth int) string {
	brackets, kind, minShare := "{}", "fields", minFieldBytes
	room := budget - len(brackets)
	if container.IsArray() {
		brackets, kind, minShare = "[]", "items", min(minItemBytes, room-len(","))
	}
	kept, count := firstMembers(container, room, minShare)
	if len(kept) < count {
		c.dropped = append(c.dropped, fmt.Sprintf("%s: the first %d of %d %s are shown", path, len(kept), count, kind))
	}
	// Every member may take the same share: the largest with which they all fit.
	share := sort.Search(room+1, func(share int) bool {
		size := 0
		for _, m := range kept {
			size += m.size(share)
		}
		return size > room
	}) - 1
	parts := make([]string, len(kept))
	for i, m := range kept {
		place := path + "." + m.key.Str
		if container.IsArray() {
			place = fmt.Sprintf("%s[%d]", path, i)
		}
		parts[i] = m.label + c.fit(m.value, share, place, depth+1)
	}
	return brackets[:1] + strings.Join(parts, ",") + brackets[1:]
}

// firstMembers returns as many members as there is room for if each is cut to share bytes, and the count of all.
func firstMembers(container gjson.Result, room, share int) (kept []member, count int) {
	for key, value := range container.ForEach {
		m := member{key: key, value: value}
		if container.IsObject() {
			m.label = key.Raw + ":"
		}
		if room -= m.size(share); room >= 0 {
			kept = append(kept, m)
		}
		count++
	}
	return kept, count
}

// shorten returns a text that takes at most budget bytes as a JSON string. An ellipsis shows where it was cut.
func shorten(text string, budget int) string {
	if len(text) <= budget && len(encode(text)) <= budget {
		return text
	}
	return prefixWithin(text, budget-len(ellipsis)) + ellipsis
}

// prefixWithin returns the longest start of a text that takes at most budget bytes as a JSON string.
func prefixWithin(text string, budget int) string {
	wholeRunes := func(length int) string {
		for length > 0 && length < len(text) && !utf8.RuneStart(text[length]) {
			length--
		}
		return text[:length]
	}
	tooLong := sort.Search(min(len(text), budget)+1, func(length int) bool { return len(encode(wholeRunes(length))) > budget })
	return wholeRunes(max(tooLong-1, 0))
}
