package publish

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// blankWatches are the found columns that an alert watches, and that no record so far has a value for.
// A profile cannot be checked for a mistake in such a name, and its alert would never come.
type blankWatches struct {
	columns    []string
	hasRecords bool
}

func newBlankWatches(site profile.Profile) blankWatches {
	found := site.FoundNames()
	return blankWatches{columns: slices.DeleteFunc(site.WatchedFields(), func(name string) bool { return !slices.Contains(found, name) })}
}

// observe takes a record's fields, as JSON.
func (b *blankWatches) observe(fields string) {
	b.hasRecords = true
	b.columns = slices.DeleteFunc(b.columns, func(name string) bool { return gjson.Get(fields, gjson.Escape(name)).Type != gjson.Null })
}

func (b *blankWatches) warnings() (warnings []string) {
	if !b.hasRecords {
		return nil
	}
	for _, name := range b.columns {
		warnings = append(warnings, fmt.Sprintf("an alert watches the column %s, but no record has a value for it; check the name", name))
	}
	return warnings
}
