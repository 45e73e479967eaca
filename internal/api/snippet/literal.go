package snippet

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// literal returns a Python string whose value is the text. A byte that is not UTF-8 is written as Python's
// surrogateescape writes it.
func literal[T ~string](value T) string {
	text, mark := string(value), '"'
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		mark = '\''
	}
	var out strings.Builder
	for i, r := range text {
		switch _, width := utf8.DecodeRuneInString(text[i:]); {
		case r == utf8.RuneError && width == 1:
			fmt.Fprintf(&out, `\udc%02x`, text[i])
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'")) // Go's escapes are Python's too
		}
	}
	return string(mark) + out.String() + string(mark)
}

func literals[T ~string](texts []T) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = literal(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func boolean(value bool) string {
	if value {
		return "True"
	}
	return "False"
}

// block returns the items between brackets, each on a line of its own, at a depth of indentation.
func block(brackets string, depth int, items []string) string {
	if len(items) == 0 {
		return brackets
	}
	indent := "\n" + strings.Repeat("    ", depth)
	return brackets[:1] + indent + "    " + strings.Join(items, ","+indent+"    ") + "," + indent + brackets[1:]
}
