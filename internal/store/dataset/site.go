package dataset

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"
)

// Site is the stored state of a site. It is zero until one of the site's runs has reached the quality gate.
type Site struct {
	JudgedRun    int64 // the latest run that reached the gate
	PublishedRun int64 // the latest run that passed the gate
	PublishedAt  time.Time
	Columns      []Column // the profile's fields
	Added        []Column // see [Publication.AddColumn]
	Stored       int      // how many records are not gone
	OutputTried  bool     // writing the profile's output file has been attempted for PublishedRun
	OutputError  string   // why that attempt failed, or ""
}

// LoadSite returns a site's stored state.
func LoadSite(ctx context.Context, db Reader, name string) (s Site, err error) {
	var columns []byte
	var at int64
	err = db.QueryRowContext(ctx, `SELECT judged_run, published_run, published_at, columns, stored, unwritten IS NOT NULL, coalesce(unwritten, '')
		FROM sites WHERE site = $1`, name).Scan(&s.JudgedRun, &s.PublishedRun, &at, &columns, &s.Stored, &s.OutputTried, &s.OutputError)
	if errors.Is(err, sql.ErrNoRows) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	s.PublishedAt = time.UnixMilli(at)
	var all []Column
	err = json.Unmarshal(columns, &all)
	for _, column := range all {
		if column.Added {
			s.Added = append(s.Added, column)
		} else {
			s.Columns = append(s.Columns, column)
		}
	}
	return s, err
}

// Revision returns a number that goes up with each [Publication] of a site, also of a run that is reprocessed.
// It is apart from [LoadSite], which must also read a database of the first format.
func Revision(ctx context.Context, db Reader, site string) (revision int64, err error) {
	err = db.QueryRowContext(ctx, `SELECT coalesce(max(revision), 0) FROM sites WHERE site = $1`, site).Scan(&revision)
	return revision, err
}

// SaveOutputResult notes an attempt to write a published run's output file. problem is "" if the attempt succeeded.
func SaveOutputResult(ctx context.Context, tx *sql.Tx, site string, run int64, problem string) error {
	_, err := tx.ExecContext(ctx, `UPDATE sites SET unwritten = $3 WHERE site = $1 AND published_run = $2`, site, run, problem)
	return err
}

// PublishedRuns returns the id of each site's latest published run.
func PublishedRuns(ctx context.Context, db Reader) ([]int64, error) {
	return collect(queryRows(ctx, db, scanOne[int64], `SELECT published_run FROM sites`))
}

// Prune deletes the evidence and the rejects that are older than a time. It keeps the rejects of each site's latest
// published run, and of any run since.
func Prune(ctx context.Context, db *sql.DB, before time.Time) error {
	for _, statement := range []string{
		`DELETE FROM evidence WHERE at < $1`,
		`DELETE FROM rejects WHERE at < $1 AND run < (SELECT published_run FROM sites WHERE sites.site = rejects.site)`,
	} {
		if _, err := db.ExecContext(ctx, statement, before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}
