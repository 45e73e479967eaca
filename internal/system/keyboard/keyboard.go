// Package keyboard has the keys that a step can press.
package keyboard

import (
	"maps"
	"slices"
)

// Key is a key as the DevTools protocol wants it.
type Key struct {
	Code int    // Windows' virtual key code
	Text string // that it types
}

// Keys holds them by name.
var Keys = map[string]Key{
	"Enter": {13, "\r"}, "Space": {32, " "}, "Tab": {Code: 9}, "Escape": {Code: 27}, "Backspace": {Code: 8}, "Delete": {Code: 46},
	"Home": {Code: 36}, "End": {Code: 35}, "PageUp": {Code: 33}, "PageDown": {Code: 34},
	"ArrowLeft": {Code: 37}, "ArrowUp": {Code: 38}, "ArrowRight": {Code: 39}, "ArrowDown": {Code: 40},
}

// Names returns the keys' names, sorted.
func Names() []string { return slices.Sorted(maps.Keys(Keys)) }
