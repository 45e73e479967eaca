// Package dataset holds what runs have published: each site's records with their history, the rejects, the plans
// that read them, and the evidence of runs that went wrong. Start with [Publish] to write, and [Table] to read.
package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
)

// PublishOptions says what a publication is of.
type PublishOptions struct {
	Dialect dialect.Dialect // of the database
	Site    string
	Run     int64
	Time    time.Time
	Columns []Column // the profile's fields, if it has any
	Track   []string // the fields whose changes count; by default all
}

// Column is a field of a profile.
type Column struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Array bool   `json:"array,omitempty"`
}

// Publication writes one run's records within a transaction.
type Publication struct {
	PublishOptions

	tx     *sql.Tx
	at     int64
	before Site
	// Not nil if the run's records are being read again by another profile. What differs is then no change of the
	// site's, but for the keys in it: the run had rejected those.
	spared  map[string]bool
	pending pending

	list               int64
	position, furthest int64     // in the list, and of any standing record
	passed             int64     // the stored position of the latest standing record that was not behind
	standing           standings // nil until the first list
}

// Publish begins a publication. The end of the transaction ends it. Until [Publication.List] is called, only the
// rejects have changed.
func Publish(ctx context.Context, tx *sql.Tx, edition PublishOptions) (*Publication, error) {
	p := &Publication{PublishOptions: edition, tx: tx, at: edition.Time.UnixMilli()}
	err := p.exec(ctx, `INSERT INTO sites (site, judged_run) VALUES ($1, $2) ON CONFLICT (site) DO UPDATE SET judged_run = $2`)
	if err == nil {
		p.before, err = LoadSite(ctx, tx, p.Site)
	}
	if err == nil {
		err = p.exec(ctx, `DELETE FROM rejects WHERE site = $1 AND run = $2`)
	}
	return p, err
}

// parameters returns so many, from a number on.
func (p *Publication) parameters(from, count int) string {
	all := make([]string, count)
	for i := range all {
		all[i] = p.Dialect.Parameter(from + i)
	}
	return strings.Join(all, ", ")
}

// exec runs statements whose first two parameters are the site and the run.
func (p *Publication) exec(ctx context.Context, statement string, more ...any) error {
	_, err := p.tx.ExecContext(ctx, statement, append([]any{p.Site, p.Run}, more...)...)
	return err
}

// RevertRun takes back what an earlier publication of the same run has added and removed.
func (p *Publication) RevertRun(ctx context.Context) error {
	keys, err := all(each(ctx, p.tx, scanOne[string], `SELECT key FROM records WHERE site = $1 AND written_run = $2 AND rejected`, p.Site, p.Run))
	if err != nil {
		return err
	}
	p.spared = map[string]bool{}
	for _, key := range keys {
		p.spared[key] = true
	}
	for _, statement := range []string{
		`UPDATE records SET gone_at = NULL WHERE site = $1 AND key IN (SELECT key FROM changes WHERE site = $1 AND run = $2 AND change = 'gone')`,
		`DELETE FROM changes WHERE site = $1 AND run = $2 AND change = 'gone'`,
		`DELETE FROM records WHERE site = $1 AND first_run = $2`,
		// Each is as if no run had seen it, until this one does again.
		`UPDATE records SET last_run = 0, written_run = 0, last_seen = ` + lastSeen + ` WHERE site = $1 AND last_run >= $2`,
	} {
		if err := p.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// List is one of a site's addresses, as a run has read it.
type List struct {
	Number   int
	Address  string
	Public   string // the address without its secrets
	Plan     []byte // for the next run; nil keeps the stored one
	Known    []byte // likewise
	Records  int
	Complete bool
}

// BeginList begins the records of a list.
func (p *Publication) BeginList(ctx context.Context, list List) error {
	if err := p.flush(ctx); err != nil {
		return err
	}
	p.position = 0
	if p.standing == nil {
		if err := p.recallStanding(ctx); err != nil {
			return err
		}
	}
	return p.tx.QueryRowContext(ctx, `INSERT INTO lists (site, address, number, plan, size, known, digest, public) VALUES ($1, $2, $3, $4, $5, $7, $8, $9)
		ON CONFLICT (site, digest) DO UPDATE SET number = $3, public = $9, plan = coalesce($4, lists.plan), known = coalesce($7, lists.known),
			size = CASE WHEN $6 OR $5 > lists.size THEN $5 ELSE lists.size END
		RETURNING id`,
		p.Site, list.Address, list.Number, orNull(string(list.Plan)), list.Records, list.Complete, orNull(string(list.Known)), record.Digest(list.Address), list.Public).Scan(&p.list)
}

func orNull(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }

// Rename gives a stored record another key, with its history, unless a record has that key.
func (p *Publication) Rename(ctx context.Context, from, to string) error {
	if err := p.settle(ctx, from, to); err != nil {
		return err
	}
	was := p.standing.find(from)
	if was != nil && was.state == kept { // it is another record's, which this run has seen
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
	if was != nil {
		was.content = 0 // no row has it any more
	}
	_, err = p.tx.ExecContext(ctx, `UPDATE changes SET key = $3 WHERE site = $1 AND key = $2`, p.Site, from, to)
	return err
}

// MarkRejected notes that the current list still has a record which was rejected. It keeps its values, and is not gone.
func (p *Publication) MarkRejected(ctx context.Context, key string) error {
	was := p.standing.find(key)
	p.place(was)
	if was != nil && was.state == kept {
		return nil
	} else if err := cmp.Or(p.settle(ctx, key), p.claim(ctx, key, was)); err != nil {
		return err
	}
	return p.exec(ctx, `UPDATE records SET written_run = $2, last_run = `+still+`, rejected = TRUE, content = 0, list = $4, position = $5
		WHERE site = $1 AND key = $3 AND written_run <> $2 AND gone_at IS NULL`, key, p.list, p.position)
}
