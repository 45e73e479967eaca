package dataset

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"
)

// Site is how a site's records stand. It is zero if none of its runs has come before the gate.
type Site struct {
	JudgedRun, PublishedRun int64 // the latest runs that came before the gate, and that passed it
	PublishedAt             time.Time
	Columns                 []Column
	Stored                  int // records that are not gone
	// OutputTried is set once the profile's output has been tried for what is published. Unwritten is why that failed.
	OutputTried bool
	OutputError string
}

// LoadSite returns the site of a name.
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
	return s, json.Unmarshal(columns, &s.Columns)
}

// SaveOutputResult notes that the output for a published run has been written, or why it has not.
func SaveOutputResult(ctx context.Context, tx *sql.Tx, site string, run int64, problem string) error {
	_, err := tx.ExecContext(ctx, `UPDATE sites SET unwritten = $3 WHERE site = $1 AND published_run = $2`, site, run, problem)
	return err
}

// PublishedRuns returns the latest run of each site that has passed the gate.
func PublishedRuns(ctx context.Context, db Reader) ([]int64, error) {
	return all(each(ctx, db, scanOne[int64], `SELECT published_run FROM sites`))
}

// Prune deletes the evidence and the rejects from before a time. The rejects of a site's latest run stay.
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
