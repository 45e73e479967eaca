package dataset

import (
	"context"
	"database/sql"
	"time"
)

// maxRunsWithEvidence keeps a site that fails every minute from filling the disk with the same screenshot.
const maxRunsWithEvidence = 10

// SaveEvidence stores files that show why a run was not complete, and deletes those of the site's oldest such runs.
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
		AND run NOT IN (SELECT DISTINCT run FROM evidence WHERE site = $1 ORDER BY run DESC LIMIT $2)`, site, maxRunsWithEvidence)
	return err
}

// Evidence returns the files that were kept of a run, by name.
func Evidence(ctx context.Context, db Reader, site string, run int64) (map[string][]byte, error) {
	files := map[string][]byte{}
	_, err := collect(queryRows(ctx, db, func(rows *sql.Rows) (name string, err error) {
		var content []byte
		err = rows.Scan(&name, &content)
		files[name] = content
		return name, err
	}, `SELECT name, content FROM evidence WHERE site = $1 AND run = $2`, site, run))
	return files, err
}
