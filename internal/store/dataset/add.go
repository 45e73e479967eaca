package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A statement for each record would wait for PostgreSQL as many times.
const recordsAtOnce = 64

// pending is the records that have been added and are not yet written. No key is there twice.
type pending struct {
	keys   []string
	values []any
	upsert *sql.Stmt // for a full set
}

// Add stores a record of the current list. detailed is kept for [Lookup].
func (p *Publication) Add(ctx context.Context, r record.Record, detailed string) error {
	was, content := p.standing.find(r.Key), contentOf(p.list, r.Fields, detailed)
	p.place(was)
	if was != nil && was.state == unseen && was.content == content && was.position == p.position {
		was.state = kept
		return nil
	}
	if err := cmp.Or(p.settle(ctx, r.Key), p.claim(ctx, r.Key, was)); err != nil {
		return err
	}
	p.pending.keys, p.pending.values = append(p.pending.keys, r.Key), append(p.pending.values, r.Key, p.position, r.Fields, orNull(detailed), int64(content))
	if len(p.pending.keys) < recordsAtOnce {
		return nil
	}
	return p.flush(ctx)
}

// Lookup is [Lookup] as the publication has left the record so far.
func (p *Publication) Lookup(ctx context.Context, key string) (Stored, error) {
	if err := p.settle(ctx, key); err != nil {
		return Stored{}, err
	}
	return Lookup(ctx, p.tx, p.Site, key)
}

// settle writes what is pending, if it has any of the keys.
func (p *Publication) settle(ctx context.Context, keys ...string) error {
	if slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(p.pending.keys, key) }) {
		return p.flush(ctx)
	}
	return nil
}

func (p *Publication) flush(ctx context.Context) (err error) {
	count, args := len(p.pending.keys), append([]any{p.Site, p.Run, p.at, p.list}, p.pending.values...)
	p.pending.keys, p.pending.values = p.pending.keys[:0], p.pending.values[:0]
	switch {
	case count == 0:
		return nil
	case count < recordsAtOnce:
		_, err = p.tx.ExecContext(ctx, p.upsertOf(count), args...)
		return err
	case p.pending.upsert == nil:
		if p.pending.upsert, err = p.tx.PrepareContext(ctx, p.upsertOf(count)); err != nil {
			return err
		}
	}
	_, err = p.pending.upsert.ExecContext(ctx, args...)
	return err
}

// A record that a run sees twice keeps its first place and gets its latest fields.
func (p *Publication) upsertOf(records int) string {
	rows := make([]string, records)
	for i := range rows {
		rows[i] = "($1, $2, $2, " + still + ", $3, $3, $4, " + p.parameters(5+5*i, 5) + ")"
	}
	return `INSERT INTO records (site, first_run, written_run, last_run, first_seen, last_seen, list, key, position, fields, detailed, content)
		VALUES ` + strings.Join(rows, ", ") + `
		ON CONFLICT (site, key) DO UPDATE SET
			list = CASE WHEN records.written_run = $2 THEN records.list ELSE $4 END,
			position = CASE WHEN records.written_run = $2 THEN records.position ELSE excluded.position END,
			shared = records.shared OR records.written_run = $2 AND records.list <> $4,
			replaced = coalesce(records.replaced, CASE WHEN records.fields <> excluded.fields AND records.first_run <> $2 THEN records.fields END),
			content = CASE WHEN records.written_run = $2 AND records.list <> $4 THEN 0 ELSE excluded.content END,
			fields = excluded.fields, written_run = $2, last_run = excluded.last_run, rejected = FALSE, detailed = excluded.detailed`
}
