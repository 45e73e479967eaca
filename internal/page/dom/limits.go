package dom

import (
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const (
	mostTags = 2_000_000 // opening and closing ones; a parsed page takes many times the room of its text
	deepest  = 512       // the parser's own limit
)

func checkSize(text string) error {
	if strings.Count(text, "<") <= mostTags {
		return nil
	}
	return hint.Wrap(cause.TooLarge.Errorf("its HTML has more than %d million tags", mostTags/1_000_000),
		"give an address that shows fewer records a page, or describe the site's API in the api section of a profile")
}

// unreadable explains an error of the parser, which has no type for its limit.
func unreadable(err error) error {
	if !strings.Contains(err.Error(), "open stack of elements") {
		return fmt.Errorf("reading HTML: %w", err)
	}
	return hint.Wrap(cause.TooLarge.Errorf("its HTML is nested more than %d elements deep", deepest),
		"its cards may lack a closing tag; give an address that shows fewer records a page, or describe the site's API in the api section of a profile")
}
