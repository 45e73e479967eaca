package jsonpath

import (
	"strings"

	"github.com/tidwall/gjson"
)

// MaxDepth is how many objects and arrays may lie inside each other.
const MaxDepth = 1000

// Valid reports whether a text is JSON, nested no deeper than [MaxDepth]. Use it for all that a site sends: [gjson.Valid]
// recurses without a limit, and a stack that overflows ends the process.
func Valid(text string) bool { return !TooDeep(text) && gjson.Valid(text) }

// TooDeep reports whether JSON, or the start of some, goes past [MaxDepth].
func TooDeep(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[") <= MaxDepth { // much quicker than the scan below
		return false
	}
	depth := 0
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"': // brackets in a string do not count
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return depth > MaxDepth
}
