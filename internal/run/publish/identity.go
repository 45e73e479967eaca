package publish

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/records/keymap"
	"github.com/pagedrain/pagedrain/internal/records/recognize"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// An identification says which of a run's records are stored ones. The zero value is that of a site with no records.
type identification struct {
	// dropsSessions is set if no stored key has a session in it. A session that the site has begun to put into its links
	// is then left out of the keys, which would otherwise be new on every run.
	dropsSessions    bool
	rekeyed          recognize.Matches
	hasStoredNewKeys bool   // the database has the rekeyed records under their new keys
	rekeyedFirst     string // the new key of the first rekeyed record, as an example

	stored int // how many records the site has that are not gone
	kept   int // how many of those the run has read, under any key
	lists  []listIdentification
	doubts []doubt.Doubt // about lists that may be other ones than the stored
}

// A listIdentification says what one list has in common with the stored records.
type listIdentification struct {
	unknownKeys []string // of its records that are not stored, in order
	known       int      // how many of its records are stored, under any key, even if as gone
	otherList   error    // why it is taken for another list than the stored one, or nil; see otherlist.go
}

// identify compares the run's records with the stored ones. Afterwards each row has the key under which it is stored.
func (rr *rowReader) identify(ctx context.Context, db dataset.Reader) error {
	id := &rr.identified
	id.lists = make([]listIdentification, len(rr.run.Lists))
	index, err := rr.loadIndex(ctx)
	if err != nil || index.Current == 0 {
		return err
	}
	id.stored, id.dropsSessions = index.Current, !index.HasSessions
	unknown, err := rr.readUnknown(ctx, index)
	if err != nil {
		return err
	}
	if min(unknown.Len(), id.stored-id.kept) >= recognize.MinMatches {
		var missing recognize.Table
		for r, err := range dataset.CurrentRecords(ctx, db, rr.run.Profile.Name) {
			if err != nil {
				return err
			}
			if index.IsMissing(r.Key) {
				missing.Add(r.Key, r.Fields)
			}
		}
		id.addMatches(recognize.Match(&missing, unknown, min(id.stored, id.kept+unknown.Len())))
	}
	return rr.findOtherLists(ctx, db)
}

// readUnknown goes through the run's records, marks their keys as read, and returns the records that are not stored.
func (rr *rowReader) readUnknown(ctx context.Context, index *dataset.Index) (*recognize.Table, error) {
	id, unknown := &rr.identified, &recognize.Table{}
	var newKeys keymap.Map[struct{}]
	for number, list := range rr.run.Lists {
		for r, err := range rr.asListed(ctx, list) {
			if err != nil {
				return nil, err
			}
			key := r.storedKey
			isStored, wasMissing := index.MarkRead(key)
			if !isStored && key != r.record.Key && newKeys.Find(key) == nil {
				key = r.record.Key
				isStored, wasMissing = index.MarkRead(key)
			}
			if wasMissing {
				id.kept++
			}
			if isStored {
				id.lists[number].known++
				continue
			}
			if _, isFirst := newKeys.Add(key); isFirst {
				unknown.Add(key, r.record.Fields)
			}
			id.lists[number].unknownKeys = append(id.lists[number].unknownKeys, strings.Clone(key))
		}
	}
	return unknown, nil
}

func (id *identification) addMatches(matches recognize.Matches) {
	id.rekeyed = matches
	id.kept += len(matches.StoredKeys)
	for number := range id.lists {
		for _, key := range id.lists[number].unknownKeys {
			if _, isRekeyed := matches.StoredKeys[key]; isRekeyed {
				id.lists[number].known++
				id.rekeyedFirst = cmp.Or(id.rekeyedFirst, key)
			}
		}
	}
}

// withKeys returns a row with the key that it is to be stored under, and the key that it is stored under so far.
func (id *identification) withKeys(r row) row {
	if id.dropsSessions {
		r.record.Key, r.storedKey = record.KeyWithoutSession(r.record.Key), record.KeyWithoutSession(r.storedKey)
	}
	if storedKey, isRekeyed := id.rekeyed.StoredKeys[r.record.Key]; isRekeyed && !id.hasStoredNewKeys {
		r.storedKey = storedKey
	}
	return r
}

// storeNewKeys moves the stored records that were recognized to their new keys.
func (id *identification) storeNewKeys(ctx context.Context, publication *dataset.Publication) error {
	id.hasStoredNewKeys = true
	return publication.Rekey(ctx, id.rekeyed.StoredKeys, id.rekeyed.KeyPaths)
}

// warnings tells of the new keys, which matter to whoever keeps the records by their keys.
func (id *identification) warnings() []string {
	if id.rekeyedFirst == "" {
		return nil
	}
	return []string{fmt.Sprintf("the site has given %d stored records new keys, such as %q for %q; they were recognized by their values, and keep their history",
		len(id.rekeyed.StoredKeys), id.rekeyedFirst, id.rekeyed.StoredKeys[id.rekeyedFirst])}
}
