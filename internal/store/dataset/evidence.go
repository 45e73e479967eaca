package dataset

import (
	"context"
	"database/sql"
	"time"
)

// A site that fails every minute would fill the disk with the same screenshot.
const runsWithEvidence = 10

// SaveEvidence stores the files of a run that was not complete. Only those of a site's latest such runs stay.
func SaveEvidence(ctx context.Context, tx *sql.Tx, site string, run int64, files map[string][]byte) error {
	if len(files) == 0 {
		return nil
	}
	for name, content := range files {
		_, err := tx.ExecContext(ctx, `INSERT INTO evidence (site, run, name, at, content) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			site, run, name, time.Now().UnixMilli(), append([]byte{}, content...))
		if err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM evidence WHERE site = $1
		AND run NOT IN (SELECT DISTINCT run FROM evidence WHERE site = $1 ORDER BY run DESC LIMIT $2)`, site, runsWithEvidence)
	return err
}

// Evidence returns the files that were kept of a run, by name.
func Evidence(ctx context.Context, db Reader, site string, run int64) (map[string][]byte, error) {
	files := map[string][]byte{}
	_, err := all(each(ctx, db, func(rows *sql.Rows) (name string, err error) {
		var content []byte
		err = rows.Scan(&name, &content)
		files[name] = content
		return name, err
	}, `SELECT name, content FROM evidence WHERE site = $1 AND run = $2`, site, run))
	return files, err
}
