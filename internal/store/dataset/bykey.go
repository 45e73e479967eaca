package dataset

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
)

// FieldsByKey returns the fields of those of a site's records that have one of the keys, and are not gone.
func FieldsByKey(ctx context.Context, db Reader, d dialect.Dialect, site string, keys []string) (map[string]string, error) {
	const keysPerStatement = 200 // well within each database's limit on parameters
	fieldsOf := map[string]string{}
	scan := func(rows *sql.Rows) (row [2]string, err error) {
		err = rows.Scan(&row[0], &row[1])
		return row, err
	}
	for chunk := range slices.Chunk(keys, keysPerStatement) {
		args, placeholders := []any{site}, make([]string, len(chunk))
		for i, key := range chunk {
			args, placeholders[i] = append(args, key), d.Parameter(i+2)
		}
		query := `SELECT key, fields FROM records WHERE site = $1 AND gone_at IS NULL AND key IN (` + strings.Join(placeholders, ", ") + `)`
		for row, err := range queryRows(ctx, db, scan, query, args...) {
			if err != nil {
				return nil, err
			}
			fieldsOf[row[0]] = row[1]
		}
	}
	return fieldsOf, nil
}
