package fleet

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const (
	// Temporal on a SQL database takes ids of up to 255 bytes, and adds about 25 to the id of a schedule.
	maxIDLength = 200
	// A fleet's name starts every id, and must leave room for the site's name.
	maxNameLength = 100
)

// CheckName returns an error if the name cannot be used for a fleet.
func CheckName(name string) error {
	notVisibleASCII := func(c rune) bool { return c <= ' ' || c > '~' }
	if name == "" || len(name) > maxNameLength || strings.ContainsFunc(name, notVisibleASCII) {
		return hint.Wrap(fmt.Errorf("a fleet's name is 1 to %d ASCII characters, with no space", maxNameLength), "give a plain one, such as pagedrain")
	}
	return nil
}

// workflowID is the same for all runs of a site, so that Temporal allows the site only one at a time.
func (f *Fleet) workflowID(site string) string { return f.id("run", site) }

func (f *Fleet) scheduleID(site string) string { return f.id("due", site) }

// id escapes the site's name, because Temporal's client also sends ids in a header, which must be ASCII.
// An id that is too long is cut, and ends in a hash of the whole to stay unique.
func (f *Fleet) id(kind, site string) string {
	id := f.name + "/" + kind + "/" + url.PathEscape(site)
	if len(id) <= maxIDLength {
		return id
	}
	hash := fmt.Sprintf("~%.8x", sha256.Sum256([]byte(id)))
	return id[:maxIDLength-len(hash)] + hash
}
