// Package dataset stores what runs have published: each site's records and their history, the rejected records, the
// plans that read each list, and the evidence of runs that went wrong.
//
// To write, start with [Publish]. To read, start with [Table]. The package does not decide whether a run deserves to be
// published; the caller's quality gate does. Package database creates the tables, and package export writes the files.
package dataset

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
)

// PublishOptions name the run whose records are published.
type PublishOptions struct {
	Dialect   dialect.Dialect // of the database
	Site      string
	Run       int64
	Time      time.Time
	ReadSince time.Time // when the run began to read; by default Time
	Columns   []Column  // the profile's fields, if it has any
	Track     []string  // the fields whose changes count; by default all
	Untracked []string  // the fields whose changes never count, because their values are not the site's
}

// Publication writes one run's records within a transaction. Call [Publication.BeginList] for each list,
// [Publication.Add] for each of that list's records, [Publication.Finish] at the end, and [Publication.Close] in any case.
type Publication struct {
	PublishOptions

	tx             *sql.Tx
	prepared       map[string]*sql.Stmt // by their SQL
	atMillis       int64                // Time, as it is stored
	previous       Site                 // the site before this publication
	index          *Index               // nil until it is needed
	writes         int                  // how many records have been written, or are pending
	pending        pendingUpsert
	replaced       replacements
	pendingChanges []any    // see [Publication.addChange]
	listID         int64    // the current list's row in the table lists
	added          []Column // see [Publication.AddColumn]
	newKeys        newKeys  // see [Publication.Rekey]

	aged map[textChange]bool // the answers of [Publication.isSameMoment]

	// wasRejected is nil unless the run is being reprocessed, and then holds the keys that the run rejected before.
	// See [Publication.RevertRun].
	wasRejected map[string]bool

	position          int64 // the position of the latest record in the current list
	lastAheadPosition int64 // the stored position of the latest record that was stored ahead of position
}

// Publish begins a publication, which lasts until the transaction ends. No record changes before
// [Publication.BeginList] is called, so a run that the gate withholds can use a publication to store only its rejects.
func Publish(ctx context.Context, tx *sql.Tx, options PublishOptions) (*Publication, error) {
	p := &Publication{PublishOptions: options, tx: tx, prepared: map[string]*sql.Stmt{}, atMillis: options.Time.UnixMilli(), aged: map[textChange]bool{}}
	p.pending.mayDiffer = map[string]string{}
	err := p.exec(ctx, `INSERT INTO sites (site, judged_run, revision) VALUES ($1, $2, 1)
		ON CONFLICT (site) DO UPDATE SET judged_run = $2, revision = sites.revision + 1`)
	if err == nil {
		p.previous, err = LoadSite(ctx, tx, p.Site)
	}
	if err == nil {
		err = p.exec(ctx, `DELETE FROM rejects WHERE site = $1 AND run = $2`)
	}
	return p, err
}

// Close frees the temporary file that a publication with many changes has.
func (p *Publication) Close() { p.replaced.fields.Discard() }

// placeholders returns count SQL placeholders, numbered from first, such as "$4, $5, $6".
func (p *Publication) placeholders(first, count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = p.Dialect.Parameter(first + i)
	}
	return strings.Join(list, ", ")
}

// exec runs a statement with the site as $1, the run as $2, and more from $3 on.
func (p *Publication) exec(ctx context.Context, statement string, more ...any) error {
	prepared, err := p.prepare(ctx, statement)
	if err == nil {
		_, err = prepared.ExecContext(ctx, append([]any{p.Site, p.Run}, more...)...)
	}
	return err
}

// prepare returns a statement that lasts until the transaction ends. Many statements run once for each record, and
// SQLite takes longer to compile one than to run it.
func (p *Publication) prepare(ctx context.Context, statement string) (_ *sql.Stmt, err error) {
	if p.prepared[statement] == nil {
		p.prepared[statement], err = p.tx.PrepareContext(ctx, statement)
	}
	return p.prepared[statement], err
}

// RevertRun prepares to publish a run a second time, as reprocessing does. It deletes the records that the first
// publication added, and restores those that it marked as gone.
//
// From here on, a value that differs from the stored one is a correction and not a change on the site. The exception is
// a record that the first publication rejected, because its stored values come from an earlier run.
func (p *Publication) RevertRun(ctx context.Context) error {
	keys, err := collect(queryRows(ctx, p.tx, scanOne[string], `SELECT key FROM records WHERE site = $1 AND written_run = $2 AND rejected`, p.Site, p.Run))
	if err != nil {
		return err
	}
	p.wasRejected, p.index = map[string]bool{}, nil
	for _, key := range keys {
		p.wasRejected[key] = true
	}
	for _, statement := range []string{
		`UPDATE records SET gone_at = NULL WHERE site = $1 AND key IN (SELECT key FROM changes WHERE site = $1 AND run = $2 AND change = 'gone')`,
		`DELETE FROM changes WHERE site = $1 AND run = $2 AND change = 'gone'`,
		`DELETE FROM records WHERE site = $1 AND first_run = $2`,
		// Mark the run's other records as seen by no run, until this publication adds them again.
		`UPDATE records SET last_run = 0, written_run = 0, last_seen = ` + lastSeenSQL + ` WHERE site = $1 AND last_run >= $2`,
	} {
		if err := p.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// List is one of a site's start addresses, and what a run has learned about it.
type List struct {
	Number   int // its place among the site's addresses
	Address  string
	Public   string // the address without its secrets
	Plan     []byte // how the next run can read the list; nil keeps the stored plan
	Known    []byte // the records at which stop_after_known may stop; nil keeps the stored ones
	Records  int
	Complete bool // the run read the list to its end; only then can the stored count of records go down
}

// BeginList stores a list and makes it the current one, to which [Publication.Add] adds records.
func (p *Publication) BeginList(ctx context.Context, list List) error {
	if err := p.flush(ctx); err != nil {
		return err
	}
	p.position = 0
	if _, err := p.Index(ctx); err != nil {
		return err
	}
	return p.tx.QueryRowContext(ctx, `INSERT INTO lists (site, address, number, plan, size, known, digest, public) VALUES ($1, $2, $3, $4, $5, $7, $8, $9)
		ON CONFLICT (site, digest) DO UPDATE SET number = $3, public = $9, plan = coalesce($4, lists.plan), known = coalesce($7, lists.known),
			size = CASE WHEN $6 OR $5 > lists.size THEN $5 ELSE lists.size END
		RETURNING id`,
		p.Site, list.Address, list.Number, orNull(string(list.Plan)), list.Records, list.Complete, orNull(string(list.Known)),
		record.Digest(list.Address), list.Public).Scan(&p.listID)
}

// SetPlan replaces the stored plan of the current list.
func (p *Publication) SetPlan(ctx context.Context, plan []byte) error {
	_, err := p.tx.ExecContext(ctx, `UPDATE lists SET plan = $2 WHERE id = $1`, p.listID, string(plan))
	return err
}

func orNull(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }
