package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// minVolatileRecords is the length from which it is remarkable that a field changes on nearly all of a site's records.
const minVolatileRecords = 5

// volatileDoubts returns a doubt if a field, such as a count of views, has changed on nearly every record that was
// stored before. The changes stand, since a shop may well change all its prices. A profile with track has already
// said which changes matter.
func (run *Run) volatileDoubts(ctx context.Context, publication *dataset.Publication, counts dataset.Counts) ([]doubt.Doubt, error) {
	known := counts.Loaded - counts.New
	if len(run.Profile.Track) > 0 || known < minVolatileRecords || !record.NearlyAll(counts.Changed, known) {
		return nil, nil
	}
	changes, err := publication.ChangedFields(ctx)
	changes = slices.DeleteFunc(changes, func(c dataset.FieldChanges) bool { return !record.NearlyAll(c.Records, known) })
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	var told []string
	for _, c := range changes {
		told = append(told, fmt.Sprintf("%s has changed on %d", c.Field, c.Records))
	}
	return []doubt.Doubt{{Cause: doubt.Volatile, Text: fmt.Sprintf(
		"%s of the %d records that were stored before; if that is no news, list the fields whose changes matter under track in a profile",
		strings.Join(told, " and "), known)}}, nil
}
