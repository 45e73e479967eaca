package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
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

// An indexEntry describes one record of the previous publication. It holds only hashes, so that the entries of a large
// site fit in memory.
type indexEntry struct {
	keyHash, contentHash uint64
	position             int64
	state                entryState
}

// An entryState says what the current run has done with a record.
type entryState uint8

const (
	unseen    entryState = iota // the run has not come to the record
	unchanged                   // the run has seen it and skipped the write, so only the index knows
	written                     // the run has seen it and written its row
)

// A recordIndex lets a publication skip the records that have not changed. It is sorted by keyHash.
type recordIndex []indexEntry

var keySeed = maphash.MakeSeed()

// find returns the entry for a key, or nil. Hashes are spread evenly, so an interpolation search lands beside the entry
// in a few steps, where a binary search would miss the processor's cache at every step.
func (index recordIndex) find(key string) *indexEntry {
	const interpolations = 3 // each leaves about the square root of the error before it
	if len(index) == 0 {
		return nil
	}
	hash := maphash.String(keySeed, key)
	at, last := 0, len(index)-1
	for range interpolations {
		shareOfRange := (float64(hash) - float64(index[at].keyHash)) / (1 << 64)
		at += int(shareOfRange * float64(len(index)))
		at = min(max(at, 0), last)
	}
	for at > 0 && index[at].keyHash > hash {
		at--
	}
	for at < last && index[at].keyHash < hash {
		at++
	}
	if index[at].keyHash != hash {
		return nil
	}
	return &index[at]
}

func (index recordIndex) contains(state entryState) bool {
	return slices.ContainsFunc(index, func(entry indexEntry) bool { return entry.state == state })
}

// contentHash is a fingerprint of all that is written for a record. It is stored, so it must stay the same from release
// to release, or the first run after an upgrade rewrites every record.
func contentHash(list int64, fields, detailStamp string) uint64 {
	return xxhash.Sum64String(fields) ^ xxhash.Sum64String(strconv.FormatInt(list, 10)+" "+detailStamp)
}

func (p *Publication) loadIndex(ctx context.Context) error {
	p.index = make(recordIndex, 0, p.previous.Stored)
	var key sql.RawBytes
	var content int64
	var entry indexEntry
	targets := []any{&key, &content, &entry.position}
	scan := func(rows *sql.Rows) (struct{}, error) { return struct{}{}, rows.Scan(targets...) }
	for _, err := range queryRows(ctx, p.tx, scan,
		`SELECT key, content, position FROM records WHERE site = $1 AND last_run = `+latestRunSentinel, p.Site) {
		if err != nil {
			return err
		}
		entry.keyHash, entry.contentHash = maphash.Bytes(keySeed, key), uint64(content)
		p.index = append(p.index, entry)
		p.maxStoredPosition = max(p.maxStoredPosition, entry.position)
	}
	slices.SortFunc(p.index, func(a, b indexEntry) int { return cmp.Compare(a.keyHash, b.keyHash) })
	return nil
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
	if entry != nil && entry.state == unseen && entry.position > p.position {
		// A record from far down the list has probably moved up, and keeping its position would displace all that it
		// overtook. But if the record before it came from the same place, the records in between are gone.
		isNear := entry.position-p.position <= maxSkip
		followsLastAhead := entry.position > p.lastAheadPosition && entry.position-p.lastAheadPosition <= maxSkip
		p.lastAheadPosition = entry.position
		if isNear || followsLastAhead {
			p.position = entry.position
			return
		}
	}
	if p.position < p.maxStoredPosition {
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
	case !p.index.contains(unseen):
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
