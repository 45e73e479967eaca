package dataset

import (
	"context"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/pagedrain/pagedrain/internal/records/keymap"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Most records do not change between runs, and rewriting each row only to update last_run and last_seen would be most
// of a run's cost. So the records of the site's latest publication have a sentinel in last_run, which stands for that
// publication's run and time. A record gets the real values when a publication lacks it; see [Publication.stampUnseen].
const (
	// latestRunSentinel is stored, and the view all_records repeats it. It sorts after every real run id.
	latestRunSentinel = "1000000000000000000"
	// lastSeenSQL is a record's true last_seen. $1 must be the site.
	lastSeenSQL = `CASE WHEN last_run = ` + latestRunSentinel + ` THEN (SELECT published_at FROM sites WHERE site = $1) ELSE last_seen END`
)

// An Index knows the keys of a site's stored records. With it, a run tells which of its records are stored, and a
// publication skips those that have not changed. It holds only hashes, so that a large site fits in memory.
type Index struct {
	Current     int  // how many records are not gone
	HasSessions bool // the key of one of those has a session in it; see [record.KeyWithoutSession]

	entries     keymap.Map[indexEntry]
	maxPosition int64 // among the records of the latest publication
}

// An indexEntry describes one stored record, in 16 bytes.
type indexEntry struct {
	contentHash  uint64
	positionLow  uint32
	positionHigh uint16
	state        entryState
	isMissing    bool // see [Index.IsMissing]
}

func (e *indexEntry) position() int64 { return int64(e.positionHigh)<<32 | int64(e.positionLow) }

// setPosition leaves out a position that takes more than 48 bits, so that its record is written with a new one.
func (e *indexEntry) setPosition(position int64) {
	if position < 1<<48 {
		e.positionHigh, e.positionLow = uint16(position>>32), uint32(position)
	}
}

// An entryState says what the current run has done with a record.
type entryState uint8

const (
	older     entryState = iota // the latest publication lacked the record, so it is written in any case
	unseen                      // the run has not come to the record
	unchanged                   // the run has seen it and skipped the write, so only the index knows
	written                     // the run has seen it and written its row
)

// LoadIndex reads the index of a site. Within a publication, use [Publication.Index].
func LoadIndex(ctx context.Context, db Reader, site string) (*Index, error) {
	state, err := LoadSite(ctx, db, site)
	if err != nil {
		return nil, err
	}
	index := &Index{}
	index.entries.Expect(state.Stored)
	const gone, latest = 1, 2 // the values of presence, which is one column because each column costs time
	type stored struct {
		key                         string
		content, position, presence int64
	}
	const bytesBesideKey = 40
	var scanned stored
	records := queryRows(ctx, db, scanInto(&scanned, &scanned.key, &scanned.content, &scanned.position, &scanned.presence),
		`SELECT key, content, position, CASE WHEN last_run = `+latestRunSentinel+` THEN 2 WHEN gone_at IS NOT NULL THEN 1 ELSE 0 END
		FROM records WHERE site = $1`, site)
	for r, err := range prefetch(records, func(r stored) int { return len(r.key) + bytesBesideKey }) {
		if err != nil {
			return nil, err
		}
		entry, _ := index.entries.Add(r.key)
		entry.isMissing = r.presence != gone
		if r.presence == latest {
			entry.state, entry.contentHash = unseen, uint64(r.content)
			entry.setPosition(r.position)
			index.maxPosition = max(index.maxPosition, r.position)
		}
		if r.presence != gone {
			index.Current++
			index.HasSessions = index.HasSessions || record.KeyWithoutSession(r.key) != r.key
		}
	}
	return index, nil
}

// Index returns the index of the site as it was before this publication's first list.
func (p *Publication) Index(ctx context.Context) (_ *Index, err error) {
	if p.index == nil {
		p.index, err = LoadIndex(ctx, p.tx, p.Site)
	}
	return p.index, err
}

// MarkRead notes that the run has read a key. It reports whether a record is stored under the key, even as gone, and
// whether that record was missing until this call.
func (index *Index) MarkRead(key string) (isStored, wasMissing bool) {
	entry := index.entries.Find(key)
	if entry == nil {
		return false, false
	}
	wasMissing, entry.isMissing = entry.isMissing, false
	return true, wasMissing
}

// IsMissing reports whether a record is stored and not gone, and has not been marked as read.
func (index *Index) IsMissing(key string) bool {
	entry := index.entries.Find(key)
	return entry != nil && entry.isMissing
}

// find returns the entry for a record of the latest publication, or nil.
func (index *Index) find(key string) *indexEntry {
	if entry := index.entries.Find(key); entry != nil && entry.state != older {
		return entry
	}
	return nil
}

// contains reports whether some record of the latest publication is in a state.
func (index *Index) contains(state entryState) bool {
	for entry := range index.entries.Values() {
		if entry.state == state {
			return true
		}
	}
	return false
}

// contentHash is a fingerprint of all that is written for a record. It is stored, so it must stay the same from release
// to release, or the first run after an upgrade rewrites every record.
func contentHash(list int64, fields, detailStamp string) uint64 {
	return xxhash.Sum64String(fields) ^ xxhash.Sum64String(strconv.FormatInt(list, 10)+" "+detailStamp)
}

// advancePosition sets p.position for the next record of the list. entry is nil for a record that is not in the index.
//
// Only the order of positions matters, and a record whose position changes must be written. So a record keeps its
// stored position where the order allows, and positions leave gaps, so that an insertion does not shift all the others.
func (p *Publication) advancePosition(entry *indexEntry) {
	const (
		gap     = 1 << 20  // how many records can be inserted between two neighbours
		maxSkip = 16 * gap // a longer jump suggests that the record has moved, and not that its neighbours are gone
	)
	if entry != nil && entry.state == unseen && entry.position() > p.position {
		// A record from far down the list has probably moved up, and keeping its position would displace all that it
		// overtook. But if the record before it came from the same place, the records in between are gone.
		isNear := entry.position()-p.position <= maxSkip
		followsLastAhead := entry.position() > p.lastAheadPosition && entry.position()-p.lastAheadPosition <= maxSkip
		p.lastAheadPosition = entry.position()
		if isNear || followsLastAhead {
			p.position = entry.position()
			return
		}
	}
	if p.position < p.index.maxPosition {
		p.position++
	} else {
		p.position += gap
	}
}

// markWritten must be called before a record's row is written. If this run has already seen the record and skipped the
// write, markWritten notes that in the row, so that the next write is treated as a second sighting.
func (p *Publication) markWritten(ctx context.Context, key string, entry *indexEntry) (err error) {
	if entry == nil {
		return nil
	}
	if entry.state == unchanged {
		err = p.exec(ctx, `UPDATE records SET written_run = $2 WHERE site = $1 AND key = $3`, key)
	}
	entry.state = written
	return err
}

// stampUnseen replaces the sentinel with the previous publication's run and time, in each record that this run has not
// seen.
func (p *Publication) stampUnseen(ctx context.Context) error {
	const keysPerStatement = 200 // well within each database's limit on parameters
	const stampAll = `UPDATE records SET last_run = $3, last_seen = $4 WHERE site = $1 AND written_run <> $2 AND last_run = ` + latestRunSentinel
	previousRun := []any{p.previous.PublishedRun, p.previous.PublishedAt.UnixMilli()}
	switch {
	case p.index == nil || !p.index.contains(unseen):
		return nil
	case !p.index.contains(unchanged): // every record that the run has seen says so in its row
		return p.exec(ctx, stampAll, previousRun...)
	}
	var keys []any
	for key, err := range queryRows(ctx, p.tx, scanOne[string], `SELECT key FROM records WHERE site = $1 AND written_run <> $2 AND last_run = `+latestRunSentinel, p.Site, p.Run) {
		if err != nil {
			return err
		} else if entry := p.index.find(key); entry == nil || entry.state != unchanged {
			keys = append(keys, key)
		}
	}
	for chunk := range slices.Chunk(keys, keysPerStatement) {
		_, err := p.tx.ExecContext(ctx, `UPDATE records SET last_run = $2, last_seen = $3 WHERE site = $1 AND key IN (`+p.placeholders(4, len(chunk))+`)`,
			slices.Concat([]any{p.Site}, previousRun, chunk)...)
		if err != nil {
			return err
		}
	}
	return nil
}
