package payload

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

// This file reads the names and strings in a script's syntax tree.

func ungrouped(expression js.IExpr) js.IExpr {
	for {
		group, ok := expression.(*js.GroupExpr)
		if !ok {
			return expression
		}
		expression = group.X
	}
}

// splitMember returns the last two names of an expression such as self.queue.push or rows["tea"]. A name that is lacking is "".
func splitMember(expression js.IExpr) (owner, member string) {
	switch x := expression.(type) {
	case *js.DotExpr:
		owner = lastName(x.X)
	case *js.IndexExpr:
		owner = lastName(x.X)
	}
	return owner, lastName(expression)
}

func lastName(expression js.IExpr) string {
	switch x := expression.(type) {
	case *js.Var:
		return string(x.Data)
	case *js.LiteralExpr:
		return nameOf(*x)
	case js.LiteralExpr:
		return nameOf(x)
	case *js.DotExpr:
		return lastName(x.Y)
	case *js.IndexExpr:
		if key, ok := x.Y.(*js.LiteralExpr); ok {
			return nameOf(*key)
		}
	}
	return ""
}

// nameOf returns a key, which may be written as a word, a number or a string.
func nameOf(key js.LiteralExpr) string {
	if key.TokenType == js.StringToken {
		return unquote(string(key.Data))
	}
	return string(key.Data)
}

// escapeSequence matches a run of \uXXXX as one, since two of them may be the halves of a character.
var escapeSequence = regexp.MustCompile(`(?s)(\\u[[:xdigit:]]{4})+|\\(u\{[[:xdigit:]]+\}|x[[:xdigit:]]{2}|\r\n|.)`)

// escapedCharacters has the escapes that do not stand for the character after the backslash. An escaped line break is nothing.
var escapedCharacters = map[string]string{"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\x00",
	"\n": "", "\r": "", "\r\n": "", "\u2028": "", "\u2029": ""}

// unquote returns the text of a string literal in any kind of quotes. The parser leaves its escapes as they are written.
func unquote(literal string) string {
	return escapeSequence.ReplaceAllStringFunc(literal[1:len(literal)-1], func(escape string) string {
		name := escape[1:]
		if character, ok := escapedCharacters[name]; ok {
			return character
		}
		switch {
		case len(name) == 1 || name[0] != 'u' && name[0] != 'x':
			return name
		case name[0] == 'x' || name[1] == '{':
			code, _ := strconv.ParseInt(strings.Trim(name, "xu{}"), 16, 32) // a code that is too large gives U+FFFD
			return string(rune(code))
		}
		var units []uint16
		for digits := range strings.SplitSeq(name[1:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern admits only four digits
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
