package jsonpath

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// anyKey is the step to every value of an object. In an object that has a key named *, it leads to that key alone.
const anyKey = ".*"

// split returns the text of each step. It stops at the first one that cannot be read.
func (p Path) split() (steps []string) {
	for rest := strings.TrimPrefix(string(p), string(Root)); ; {
		next := stepShape.FindString(rest)
		if next == "" {
			return steps
		}
		steps, rest = append(steps, next), rest[len(next):]
	}
}

func join(steps []string) Path { return Root + Path(strings.Join(steps, "")) }

// HasAnyKey reports whether the path has the step .*.
func (p Path) HasAnyKey() bool {
	return strings.Contains(string(p), anyKey) && slices.Contains(p.split(), anyKey)
}

// Merge returns the path that has .* for the one key in which two paths differ, or "" if they differ otherwise.
func Merge(a, b Path) Path {
	steps, others := a.split(), b.split()
	if len(steps) != len(others) {
		return ""
	}
	isKey := func(step string) bool { return step[0] == '.' || step[1] == '"' }
	for i := range steps {
		if steps[i] != others[i] {
			if !isKey(steps[i]) || !isKey(others[i]) || !slices.Equal(steps[i+1:], others[i+1:]) {
				return ""
			}
			steps[i] = anyKey
			return join(steps)
		}
	}
	return ""
}

// A Pin ties a path's .* to the key that it stands for in one document. Other paths through that .*, such as that of
// a total beside a list, then lead through the same key, and never through a sibling. The zero value changes no path.
type Pin struct {
	general, actual Path // such as $.data.* and $.data.page-2
}

// Pin finds the key that the path's .* stands for: the only one under which the rest of the path exists, or, if the
// path ends there, the only one that holds an array. It reports false if there are none or several, if the path has a
// second .*, or if a [*] comes first. A path without .* needs no key, and gets the zero Pin.
func (p Path) Pin(document gjson.Result) (_ Pin, ok bool) {
	if !p.HasAnyKey() {
		return Pin{}, true
	}
	steps := p.split()
	at := slices.Index(steps, anyKey)
	parent, rest := join(steps[:at]), join(steps[at+1:])
	object := Unwrap(parent.Get(document))
	if !object.IsObject() || slices.Contains(steps[:at], every) || rest.HasAnyKey() {
		return Pin{}, false
	}
	if HasKey(object, "*") {
		return Pin{parent + anyKey, parent.Key("*")}, true
	}
	toList, _ := rest.BeforeWildcard().Compile() // an array of groups counts even if it is empty
	var keys []string
	for key, value := range object.ForEach {
		if toList.Get(value).Exists() && (rest != Root || Unwrap(value).IsArray()) {
			keys = append(keys, key.Str)
		}
	}
	if len(keys) != 1 {
		return Pin{}, false
	}
	return Pin{parent + anyKey, parent.Key(keys[0])}, true
}

// Key is the key that .* stands for, or "".
func (pin Pin) Key() string { return pin.actual.Name() }

// Actual returns the path with the pinned key in place of .*.
func (pin Pin) Actual(p Path) Path { return p.replaceStart(pin.general, pin.actual) }

// General returns the path with .* in place of the pinned key.
func (pin Pin) General(p Path) Path { return p.replaceStart(pin.actual, pin.general) }

func (p Path) replaceStart(from, to Path) Path {
	if from == "" || !p.Within(from) {
		return p
	}
	return to + p[len(from):]
}
