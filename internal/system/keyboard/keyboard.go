// Package keyboard lists the keys that a profile's step can press. It is apart from package browser so that
// a profile can be checked without Chrome's packages.
package keyboard

import (
	"maps"
	"slices"
)

// Key is a key as the DevTools protocol describes it.
type Key struct {
	Code int    // Windows' virtual key code
	Text string // what the key types, if anything
}

// Keys holds the keys by the names that profiles use.
var Keys = map[string]Key{
	"Enter": {13, "\r"}, "Space": {32, " "}, "Tab": {Code: 9}, "Escape": {Code: 27}, "Backspace": {Code: 8}, "Delete": {Code: 46},
	"Home": {Code: 36}, "End": {Code: 35}, "PageUp": {Code: 33}, "PageDown": {Code: 34},
	"ArrowLeft": {Code: 37}, "ArrowUp": {Code: 38}, "ArrowRight": {Code: 39}, "ArrowDown": {Code: 40},
}

// Names returns the keys' names, sorted.
func Names() []string { return slices.Sorted(maps.Keys(Keys)) }
