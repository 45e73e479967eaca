// Package dataset holds what runs have published: each site's records, the plans that read them, and the evidence
// of runs that went wrong.
package dataset

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/jsonpath"
	"github.com/pagedrain/pagedrain/internal/record"
)

// Publication writes one run's records within a transaction.
type Publication struct {
	tx     *sql.Tx
	site   string
	run    int64
	now    int64
	before int // how many records the site had
	upsert *sql.Stmt

	list     int64
	position int
}

// Publish begins a publication. The end of the transaction ends it.
func Publish(ctx context.Context, tx *sql.Tx, site string, run int64) (*Publication, error) {
	// A run that was resumed publishes all its batches again. What it has discarded since no longer counts as seen.
	if _, err := tx.ExecContext(ctx, `UPDATE records SET last_run = 0 WHERE site = $1 AND last_run = $2`, site, run); err != nil {
		return nil, err
	}
	p := &Publication{tx: tx, site: site, run: run, now: time.Now().UnixMilli()}
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM records WHERE site = $1`, site).Scan(&p.before); err != nil {
		return nil, err
	}
	// A record that a run sees twice keeps its first place and gets its latest fields.
	var err error
	p.upsert, err = tx.PrepareContext(ctx, `INSERT INTO records (site, key, list, position, fields, first_seen, last_seen, last_run)
		VALUES ($1, $2, $3, $4, $5, $6, $6, $7)
		ON CONFLICT (site, key) DO UPDATE SET
			list = CASE WHEN records.last_run = $7 THEN records.list ELSE $3 END,
			position = CASE WHEN records.last_run = $7 THEN records.position ELSE $4 END,
			fields = $5, last_seen = $6, last_run = $7, gone_at = NULL`)
	return p, err
}

// List begins the records of one of the site's addresses. A plan, if given, is stored for the next run.
func (p *Publication) List(ctx context.Context, number int, address string, plan []byte) error {
	p.position = 0
	return p.tx.QueryRowContext(ctx, `INSERT INTO lists (site, address, number, plan) VALUES ($1, $2, $3, $4)
		ON CONFLICT (site, address) DO UPDATE SET number = $3, plan = coalesce($4, lists.plan) RETURNING id`,
		p.site, address, number, sql.NullString{String: string(plan), Valid: plan != nil}).Scan(&p.list)
}

// Add stores records of the current list.
func (p *Publication) Add(ctx context.Context, records []record.Record) error {
	for _, r := range records {
		if r.Partial {
			var stored string
			err := p.tx.QueryRowContext(ctx, `SELECT fields FROM records WHERE site = $1 AND key = $2`, p.site, r.Key).Scan(&stored)
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
			r.Fields = merge(stored, r.Fields)
		}
		p.position++
		if _, err := p.upsert.ExecContext(ctx, p.site, r.Key, p.list, p.position, r.Fields, p.now, p.run); err != nil {
			return err
		}
	}
	return nil
}

// merge is the stored object with the values of the partial one, in the stored order.
func merge(stored, partial string) string {
	var merged jsonpath.Object
	fresh := gjson.Parse(partial).Map()
	for _, object := range []string{stored, partial} {
		gjson.Parse(object).ForEach(func(key, value gjson.Result) bool {
			if newer, ok := fresh[key.Str]; ok {
				value = newer
			}
			merged.Add(key.Str, value.Raw)
			return true
		})
	}
	return merged.String()
}

// Counts is what a publication has changed.
type Counts struct{ Loaded, New, Gone int }

// Finish marks as gone the records that the run did not see: those of the lists at the complete addresses,
// or with whole, those of the whole site.
func (p *Publication) Finish(ctx context.Context, complete []string, whole bool) (counts Counts, err error) {
	const markGone = `UPDATE records SET gone_at = $1 WHERE site = $2 AND last_run <> $3 AND gone_at IS NULL`
	mark := func(query string, args ...any) {
		var result sql.Result
		if err == nil {
			result, err = p.tx.ExecContext(ctx, query, append([]any{p.now, p.site, p.run}, args...)...)
		}
		if err == nil {
			gone, _ := result.RowsAffected() // both drivers count
			counts.Gone += int(gone)
		}
	}
	if whole {
		mark(markGone)
	} else {
		for _, address := range complete {
			mark(markGone+` AND list = (SELECT id FROM lists WHERE site = $2 AND address = $4)`, address)
		}
	}
	if err != nil {
		return counts, err
	}
	err = p.tx.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE last_run = $1), count(*) - $2 FROM records WHERE site = $3`,
		p.run, p.before, p.site).Scan(&counts.Loaded, &counts.New)
	return counts, err
}

// KeepEvidence stores the files of a run that was not complete, in place of those of the site's earlier runs.
func KeepEvidence(ctx context.Context, tx *sql.Tx, site string, run int64, files map[string][]byte) error {
	if len(files) == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM evidence WHERE site = $1`, site); err != nil {
		return err
	}
	for name, content := range files {
		if _, err := tx.ExecContext(ctx, `INSERT INTO evidence VALUES ($1, $2, $3, coalesce($4, ''))`, site, run, name, content); err != nil {
			return err
		}
	}
	return nil
}
