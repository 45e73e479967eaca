package dom

import (
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const (
	maxTags  = 2_000_000 // opening and closing tags; a parsed page takes many times the memory of its text
	maxDepth = 512       // the parser's own limit
)

// checkSize refuses HTML that would take too much memory to parse.
func checkSize(text string) error {
	if strings.Count(text, "<") <= maxTags {
		return nil
	}
	return hint.Wrap(cause.TooLarge.Errorf("its HTML has more than %d million tags", maxTags/1_000_000),
		"give an address that shows fewer records a page, or describe the site's API in the api section of a profile")
}

// explainParseError adds a hint to the parser's error. The depth limit is known only by its message, as it has no error type.
func explainParseError(err error) error {
	if !strings.Contains(err.Error(), "open stack of elements") {
		return fmt.Errorf("reading HTML: %w", err)
	}
	return hint.Wrap(cause.TooLarge.Errorf("its HTML is nested more than %d elements deep", maxDepth),
		"its cards may lack a closing tag; give an address that shows fewer records a page, or describe the site's API in the api section of a profile")
}
