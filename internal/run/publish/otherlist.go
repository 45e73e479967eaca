package publish

import (
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/recognize"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// A parked domain, a maintenance page or the home page may have a list too, and a run reads that list to its end.
// Records that are all new do not give such a list away, because a feed's are too. Nor does any one sign, because a feed
// may get a redesign, or new links, or lose a column. So it takes new records and two signs.
const (
	minSignsOfOtherList = 2
	// maxKnownPercent leaves room for the few stored records that a home page features.
	maxKnownPercent = 20
)

// findOtherLists notes which of the run's lists are not, or may not be, the ones that were stored for their addresses.
func (rr *rowReader) findOtherLists(ctx context.Context, db dataset.Reader) error {
	run := rr.run
	for number, list := range run.Lists {
		id, stored := &rr.identified.lists[number], run.History.Plans[list.Report.URL]
		if list.Plan == nil || rr.wasPublished || !run.expectsStoredList(stored) {
			continue
		}
		isUnfamiliar := 100*id.known < maxKnownPercent*(id.known+len(id.unknownKeys))
		hasOtherCards := stored.Card() != "" && list.Plan.Card() != "" && stored.Card() != list.Plan.Card()
		if !isUnfamiliar && !hasOtherCards {
			continue
		}
		difference, isComparable, err := rr.compareWithStored(ctx, db, list)
		if err != nil {
			return err
		} else if !isComparable {
			continue
		}
		isUnfamiliar = isUnfamiliar && !difference.SameNames
		// A block of bestsellers has stored records too, but fewer, and shows less of each.
		isExcerpt := len(difference.LostFields) > 0 && list.Report.Records < run.History.lists[list.Report.URL].size
		signs := signsOfOtherList(difference, hasOtherCards)
		switch {
		case isUnfamiliar && len(signs) >= minSignsOfOtherList:
			id.otherList = otherListError(id.known, list.Report.Records, signs)
		case hasOtherCards && (isUnfamiliar || isExcerpt):
			rr.identified.doubts = appendUnique(rr.identified.doubts, replacedListDoubt(stored.Card(), list.Plan.Card()))
		}
	}
	return nil
}

// expectsStoredList reports whether the run was meant to read the list that a stored plan did. It was not if the user
// has changed the settings that pick the list, or asked for a new choice.
func (run *Run) expectsStoredList(stored *source.Plan) bool {
	return stored != nil && stored.For == run.Signatures.Plan && !run.Rediscover
}

// compareWithStored compares the first records of a list with its first stored ones, if it has some of both.
func (rr *rowReader) compareWithStored(ctx context.Context, db dataset.Reader, list List) (_ recognize.Difference, isComparable bool, _ error) {
	name := rr.run.Profile.Name
	site, err := dataset.LoadSite(ctx, db, name)
	if err != nil {
		return recognize.Difference{}, false, err
	}
	var notListed []string // the fields that a record gets only after its list has been read
	for _, column := range site.Added {
		notListed = append(notListed, column.Name)
	}
	for _, field := range rr.run.Rules.DetailFields() {
		notListed = append(notListed, field.Name)
	}
	notListed = append(notListed, rr.run.fileColumns()...)

	var stored, read recognize.Table
	first, err := dataset.FirstRecords(ctx, db, name, list.Report.URL, recognize.SampleSize)
	if err != nil {
		return recognize.Difference{}, false, err
	}
	for _, r := range first {
		stored.Add(r.Key, r.Without(notListed).Fields)
	}
	page, isPartial := "", false
	for r, err := range rr.asListed(ctx, list) {
		if err != nil {
			return recognize.Difference{}, false, err
		}
		page, isPartial = r.record.Raw.Base, isPartial || r.partial
		if read.Add(r.record.Key, r.record.Without(notListed).Fields); read.Len() == recognize.SampleSize {
			break
		}
	}
	difference := recognize.Compare(&stored, &read, page)
	if isPartial { // cards were read in place of the API's objects, so fields are expected to be missing
		difference.LostFields, difference.OtherFieldNames = nil, false
	}
	return difference, stored.Len() > 0 && read.Len() > 0, nil
}

// fileColumns returns the names of the columns that the fields of the type file are stored as.
func (run *Run) fileColumns() (names []string) {
	for _, field := range run.fields() {
		if field.Type == transform.File {
			names = append(names, field.Name, transform.SourceColumn(field.Name))
		}
	}
	return names
}

// signsOfOtherList returns a phrase for each way in which a list's records are unlike the stored ones.
func signsOfOtherList(d recognize.Difference, hasOtherCards bool) (signs []string) {
	isBuiltDifferently := hasOtherCards || d.OtherFieldNames
	if isBuiltDifferently {
		signs = append(signs, "are built differently")
	}
	if len(d.LostFields) > 0 && (isBuiltDifferently || !d.LostOnlyImages) { // a feed may have a day without pictures
		signs = append(signs, "have nothing like "+strings.Join(d.LostFields, " or "))
	}
	if d.LinksElsewhere {
		signs = append(signs, "do not link to where the stored ones do")
	}
	if d.LinksOffSite {
		signs = append(signs, "lead to other sites")
	}
	return signs
}

func otherListError(known, records int, signs []string) error {
	last := len(signs) - 1
	return hint.Wrap(
		cause.OtherList.Errorf("the page shows another list than the stored one: %d of its %d records are known, and they %s and %s",
			known, records, strings.Join(signs[:last], ", "), signs[last]),
		"check the address in a browser, as the site may be parked, under maintenance or redirecting; if this is the list that you want, "+hint.PublishStaged)
}

func replacedListDoubt(storedCard, takenCard string) doubt.Doubt {
	return doubt.Doubt{Cause: doubt.Rival, Text: fmt.Sprintf("the page no longer has the list %s, and %s was taken in its place; %s",
		storedCard, takenCard, hint.PickList)}
}

// isOtherList reports whether the gate will refuse a list as another one. Its records' links are then not followed.
func (rr *rowReader) isOtherList(number int) bool {
	return rr.identified.lists[number].otherList != nil && !rr.run.gate().Off
}
