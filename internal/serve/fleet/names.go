package fleet

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const (
	// Temporal takes ids of 1,000 bytes, but on a SQL database of 255. To that of a schedule it adds some 25.
	longestID   = 200
	longestName = 100 // of a fleet
)

// CheckName returns an error if a fleet cannot have a name.
func CheckName(name string) error {
	if name == "" || len(name) > longestName || strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return hint.Wrap(fmt.Errorf("a fleet's name is 1 to %d ASCII characters, with no space", longestName), "give a plain one, such as pagedrain")
	}
	return nil
}

// workflowID allows a site one run at a time.
func (f *Fleet) workflowID(site string) string { return f.id("run", site) }

func (f *Fleet) scheduleID(site string) string { return f.id("due", site) }

// id escapes the site's name, as Temporal's client sends ids in a header too, where only ASCII may stand.
// One that is too long ends in a hash.
func (f *Fleet) id(kind, site string) string {
	id := f.name + "/" + kind + "/" + url.PathEscape(site)
	if len(id) <= longestID {
		return id
	}
	end := fmt.Sprintf("~%.8x", sha256.Sum256([]byte(id)))
	return id[:longestID-len(end)] + end
}
