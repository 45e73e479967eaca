package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// upsertSize is how many records one statement writes. A statement for each record would cost a round trip to
// PostgreSQL for each.
const upsertSize = 64

// manyWrites is the number of records from which a publication is worth a larger cache.
const manyWrites = 5000

// A pendingUpsert holds the records that have been added but not yet written. No key is in it twice, because PostgreSQL
// refuses an upsert that touches a row twice.
type pendingUpsert struct {
	keys          []string
	values        []any
	mayDiffer     map[string]string // by key, the fields of those records that may replace other stored fields
	fullStatement *sql.Stmt         // prepared for exactly upsertSize records
}

// Add stores a record of the current list. [Lookup] later returns detailStamp as [Stored.DetailStamp].
func (p *Publication) Add(ctx context.Context, r record.Record, detailStamp string) error {
	entry := p.index.find(r.Key)
	content := contentHash(p.listID, r.Fields, detailStamp)
	p.advancePosition(entry)
	firstSighting := entry != nil && entry.state == unseen
	hasSameContent := firstSighting && entry.contentHash == content
	if hasSameContent && entry.position() == p.position {
		entry.state = unchanged
		return nil
	}
	if err := cmp.Or(p.flushIfPending(ctx, r.Key), p.markWritten(ctx, r.Key, entry)); err != nil {
		return err
	}
	if p.writes++; p.writes == manyWrites {
		if err := p.Dialect.EnlargeCache(ctx, p.tx); err != nil {
			return err
		}
	}
	if !hasSameContent && p.index.entries.Find(r.Key) != nil {
		p.pending.mayDiffer[r.Key] = r.Fields
	}
	p.pending.keys = append(p.pending.keys, r.Key)
	p.pending.values = append(p.pending.values, r.Key, p.position, r.Fields, orNull(detailStamp), int64(content))
	if len(p.pending.keys) < upsertSize {
		return nil
	}
	return p.flush(ctx)
}

// Lookup is like the function [Lookup], but also sees what this publication has added so far. It leaves out the
// typed companions, which each run makes anew.
func (p *Publication) Lookup(ctx context.Context, key string) (Stored, error) {
	if err := p.flushIfPending(ctx, key); err != nil {
		return Stored{}, err
	}
	lookup, err := p.prepare(ctx, lookupSQL)
	if err != nil {
		return Stored{}, err
	}
	stored, err := scanStored(lookup.QueryRowContext(ctx, p.Site, key))
	stored.Fields = p.withoutCompanions(stored.Fields)
	return stored, err
}

// flushIfPending writes the pending records if any of them has one of the keys.
func (p *Publication) flushIfPending(ctx context.Context, keys ...string) error {
	if slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(p.pending.keys, key) }) {
		return p.flush(ctx)
	}
	return nil
}

func (p *Publication) flush(ctx context.Context) (err error) {
	if err := p.noteReplacements(ctx, p.pending.mayDiffer); err != nil {
		return err
	}
	clear(p.pending.mayDiffer)
	count := len(p.pending.keys)
	args := append([]any{p.Site, p.Run, p.atMillis, p.listID}, p.pending.values...)
	p.pending.keys, p.pending.values = p.pending.keys[:0], p.pending.values[:0]
	switch {
	case count == 0:
		return nil
	case count < upsertSize:
		_, err = p.tx.ExecContext(ctx, p.upsertSQL(count), args...)
		return err
	case p.pending.fullStatement == nil:
		if p.pending.fullStatement, err = p.tx.PrepareContext(ctx, p.upsertSQL(count)); err != nil {
			return err
		}
	}
	_, err = p.pending.fullStatement.ExecContext(ctx, args...)
	return err
}

// upsertSQL returns the statement that writes a number of records. A record that the run sees twice keeps its first
// list and position, and gets its latest fields.
func (p *Publication) upsertSQL(records int) string {
	const sharedArgs, argsPerRecord = 4, 5 // as flush and Add pass them
	rows := make([]string, records)
	for i := range rows {
		rows[i] = "($1, $2, $2, " + latestRunSentinel + ", $3, $3, $4, " + p.placeholders(1+sharedArgs+argsPerRecord*i, argsPerRecord) + ")"
	}
	return `INSERT INTO records (site, first_run, written_run, last_run, first_seen, last_seen, list, key, position, fields, detailed, content)
		VALUES ` + strings.Join(rows, ", ") + `
		ON CONFLICT (site, key) DO UPDATE SET
			list = CASE WHEN records.written_run = $2 THEN records.list ELSE $4 END,
			position = CASE WHEN records.written_run = $2 THEN records.position ELSE excluded.position END,
			shared = records.shared OR records.written_run = $2 AND records.list <> $4,
			content = CASE WHEN records.written_run = $2 AND records.list <> $4 THEN 0 ELSE excluded.content END,
			fields = excluded.fields, written_run = $2, last_run = excluded.last_run, rejected = FALSE, detailed = excluded.detailed`
}

// Rename moves a stored record and its history to another key. It does nothing if that key is taken, or if this run has
// already seen a record under the old key.
func (p *Publication) Rename(ctx context.Context, from, to string) error {
	if err := p.flushIfPending(ctx, from, to); err != nil {
		return err
	}
	entry := p.index.find(from)
	if entry != nil && entry.state == unchanged { // the SQL below cannot tell: an unchanged row is not written
		return nil
	}
	result, err := p.tx.ExecContext(ctx, `UPDATE records SET key = $3 WHERE site = $1 AND key = $2 AND written_run <> $4
		AND NOT EXISTS (SELECT 1 FROM records WHERE site = $1 AND key = $3)`, p.Site, from, to, p.Run)
	if err != nil {
		return err
	}
	if renamed, err := result.RowsAffected(); err != nil || renamed == 0 {
		return err
	}
	if entry != nil {
		entry.contentHash = 0 // no row has the old key any more, so a record with that key must be written
	}
	p.index.entries.Add(to) // so that Add knows that there are stored fields to compare with
	_, err = p.tx.ExecContext(ctx, `UPDATE changes SET key = $3 WHERE site = $1 AND key = $2`, p.Site, from, to)
	return err
}
