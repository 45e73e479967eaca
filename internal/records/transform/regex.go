package transform

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// A regex takes memory by its size, and so may its time for each character of a text.
const largestRegex = 100_000

func compileRegex(text string) (*regexp.Regexp, error) {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("the regex cannot be read: %s; it is RE2, with no lookaround", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if sizeOf(parsed) > largestRegex {
		return nil, fmt.Errorf("the regex has more than %d parts once its counts are written out; use + or * in place of a count, or map for a list of texts", largestRegex)
	}
	return regexp.Compile(text)
}

func sizeOf(regex *syntax.Regexp) int {
	size := 0
	for _, part := range regex.Sub {
		size += sizeOf(part)
	}
	switch regex.Op {
	case syntax.OpLiteral:
		return len(regex.Rune)
	case syntax.OpRepeat:
		return size * max(regex.Min, regex.Max, 1)
	}
	return size + 1
}
