// Package jsonpath finds values in JSON text by paths such as $.data.items[0]["odd key"], and builds objects.
// Start with [Path.Get] and [Walk]. Values keep their bytes, so that no number is rounded and no key reordered.
//
// A path has no filters. [-1] is the last element, [*] is every element, .* is every value of an object, and a step
// into a string that holds JSON reads that JSON.
package jsonpath

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Path is a path's text. The empty path finds nothing.
type Path string

// Root is the whole document.
const Root Path = "$"

const every = "[*]"

var stepShape = regexp.MustCompile(`^(?:\.([^.\[\]\s]+)|\[("(?:[^"\\]|\\.)*")\]|\[(-?\d+|\*)\])`)

// isPlainKey reports whether a key can follow a dot. A walk asks this of every key, so a regexp would be too slow.
func isPlainKey(key string) bool {
	for i, r := range key {
		mayStart := r == '@' || r == '$'
		mayFollow := r == '-' || '0' <= r && r <= '9'
		isAllowed := unicode.IsLetter(r) || r == '_' || i == 0 && mayStart || i > 0 && mayFollow
		if !isAllowed {
			return false
		}
	}
	return key != ""
}

// Key is the path of a key in the object at p.
func (p Path) Key(key string) Path {
	if isPlainKey(key) {
		return p + "." + Path(key)
	}
	return p + "[" + Path(Quote(key)) + "]"
}

// Index is the path of an element of the array at p.
func (p Path) Index(i int) Path { return p + "[" + Path(strconv.Itoa(i)) + "]" }

// Every is the path of all elements of the array at p.
func (p Path) Every() Path { return p + every }

// Within reports whether p is the outer path, or leads through it.
func (p Path) Within(outer Path) bool {
	rest, ok := strings.CutPrefix(string(p), string(outer))
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// BeforeWildcard is the path up to its first [*], or all of it if it has none.
func (p Path) BeforeWildcard() Path {
	before, _, _ := strings.Cut(string(p), every)
	return Path(before)
}

type step struct {
	key               string
	escapedKey        string // for gjson
	index             int
	isKey, isWildcard bool
}

// Compiled is a path that is ready to be followed.
type Compiled struct {
	steps []step
	valid bool
}

// Compile parses the path. With an error, it returns a path that finds nothing.
func (p Path) Compile() (Compiled, error) {
	if p == "" || p[0] != '$' {
		return Compiled{}, fmt.Errorf("the path %q does not start with $", p)
	}
	compiled := Compiled{valid: true}
	for rest := string(p[1:]); rest != ""; {
		found := stepShape.FindStringSubmatch(rest)
		if found == nil {
			return Compiled{}, fmt.Errorf("the path %q cannot be read from %q on", p, rest)
		}
		bareKey, quotedKey, inBrackets := found[1], found[2], found[3]
		index, _ := strconv.Atoi(inBrackets)
		key := cmp.Or(bareKey, gjson.Parse(quotedKey).Str)
		compiled.steps = append(compiled.steps, step{key: key, escapedKey: gjson.Escape(key), index: index, isKey: inBrackets == "", isWildcard: inBrackets == "*" || bareKey == "*"})
		rest = rest[len(found[0]):]
	}
	return compiled, nil
}

// Get returns the first value at p.
func (p Path) Get(document gjson.Result) gjson.Result {
	compiled, _ := p.Compile()
	return compiled.Get(document)
}

// All returns every value at p.
func (p Path) All(document gjson.Result) []gjson.Result {
	compiled, _ := p.Compile()
	return compiled.All(document)
}

// Name is the last key on the path.
func (p Path) Name() (name string) {
	compiled, _ := p.Compile()
	for _, s := range compiled.steps {
		if s.isKey {
			name = s.key
		}
	}
	return name
}

// Get returns the first value at the path.
func (c Compiled) Get(document gjson.Result) gjson.Result {
	var room [1]gjson.Result // spares most lookups an allocation
	if found := c.AppendAll(room[:0], document); len(found) > 0 {
		return found[0]
	}
	return gjson.Result{}
}

// All returns every value at the path.
func (c Compiled) All(document gjson.Result) []gjson.Result { return c.AppendAll(nil, document) }

// AppendAll appends what [Compiled.All] returns.
func (c Compiled) AppendAll(found []gjson.Result, document gjson.Result) []gjson.Result {
	if !c.valid {
		return found
	}
	return follow(document, c.steps, found)
}

func follow(value gjson.Result, steps []step, found []gjson.Result) []gjson.Result {
	if len(steps) == 0 {
		return append(found, value)
	}
	value = Unwrap(value)
	switch s := steps[0]; {
	case s.isKey && value.IsObject():
		if inner := value.Get(s.escapedKey); inner.Exists() {
			return follow(inner, steps[1:], found)
		}
		if s.isWildcard {
			found = followMembers(value, steps[1:], found)
		}
	case s.isKey || !value.IsArray(): // the step does not fit the value
	case s.isWildcard:
		for _, element := range value.Array() {
			found = follow(element, steps[1:], found)
		}
	default:
		elements, index := value.Array(), s.index
		if index < 0 {
			index += len(elements)
		}
		if index >= 0 && index < len(elements) {
			return follow(elements[index], steps[1:], found)
		}
	}
	return found
}

func followMembers(object gjson.Result, steps []step, found []gjson.Result) []gjson.Result {
	for _, member := range object.Get("@values").Array() {
		found = follow(member, steps, found)
	}
	return found
}

// Unwrap returns the object or array that a string holds as JSON text, and any other value as it is.
func Unwrap(value gjson.Result) gjson.Result {
	mayHoldJSON := strings.HasPrefix(value.Str, "{") || strings.HasPrefix(value.Str, "[")
	if value.Type == gjson.String && mayHoldJSON && Valid(value.Str) {
		return gjson.Parse(value.Str)
	}
	return value
}

// maxWalkDepth keeps a walk from taking quadratic time, since each level parses all that lies below it.
// It does not limit how deep a path can be followed.
const maxWalkDepth = 40

// Walk calls visit for value and all that it holds, outermost first. Where visit returns false, it goes no deeper.
func Walk(value gjson.Result, visit func(Path, gjson.Result) bool) { walk(Root, value, visit, 0) }

func walk(at Path, value gjson.Result, visit func(Path, gjson.Result) bool, depth int) {
	if !visit(at, value) || depth > maxWalkDepth {
		return
	}
	value = Unwrap(value)
	if value.Type != gjson.JSON {
		return
	}
	isArray, i := value.IsArray(), 0
	value.ForEach(func(key, inner gjson.Result) bool {
		if isArray {
			walk(at.Index(i), inner, visit, depth+1)
		} else {
			walk(at.Key(key.Str), inner, visit, depth+1)
		}
		i++
		return true
	})
}

// Text is a value as it would stand in a request: a string without its quotes, null as "", the rest as written.
func Text(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null:
		return ""
	}
	return value.Raw
}
