package infer

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// Which leaf is the page size. One that is named like a size need not equal the number of records in a batch.
const (
	maxExtraRecords     = 2 // the server may add a few records, such as adverts
	maxSizeToBatchRatio = 2 // it may also cap the size, or drop some of the records
)

var sizeName = regexp.MustCompile(`(?i)size|limit|per_?-?page|count|first|take|rows|length|num|max|top|hits|^[ln]$`)

// sizeLeaves returns the leaves that may set the page size, likeliest first: those with the right name and value,
// then those with the right name and a value near it, then those with only the right value.
func (t *trace) sizeLeaves() []string {
	batch := t.feed.Recipe.Size.Value
	if batch == 0 {
		return nil
	}
	var exact, near, unnamed []string
	for _, l := range leaf.Flat(leaf.Of(t.feed.latestRequest())) {
		n, err := strconv.Atoi(l.Value)
		steady := t.last() == 0 || t.sent(t.last()-1, l.Address) == l.Value
		if err != nil || !steady {
			continue
		}
		named := sizeName.MatchString(l.Name)
		switch {
		case named && n == batch:
			exact = slices.Insert(exact, 0, l.Address)
		case named && n >= batch-maxExtraRecords && n <= maxSizeToBatchRatio*batch:
			near = append(near, l.Address)
		case n == batch && !leaf.Within(l.Address, "header"):
			unnamed = append(unnamed, l.Address)
		}
	}
	return slices.Concat(exact, near, unnamed)
}
