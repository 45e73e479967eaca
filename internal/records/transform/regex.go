package transform

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// maxRegexSize bounds a regex's memory, and the time that it takes for each character of a text. Both grow with its size.
const maxRegexSize = 100_000

func compileRegex(text string) (*regexp.Regexp, error) {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("the regex cannot be read: %s; it is RE2, with no lookaround", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if sizeOf(parsed) > maxRegexSize {
		return nil, fmt.Errorf("the regex has more than %d parts once its counts are written out; use + or * in place of a count, or map for a list of texts", maxRegexSize)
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
