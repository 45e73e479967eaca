package dataset

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// maskedColumns are the columns, by table, that may hold an address or a site's text. The evidence and the alerts
// are not among them, because they are scrubbed of secrets before they are stored.
var maskedColumns = map[string][]string{
	"lists":   {"address", "public", "plan"},
	"records": {"key", "fields"},
	"changes": {"key", "old_value", "new_value"},
	"rejects": {"key", "address", "public", "fields", "reason", "raw"},
}

// HideCredentials masks the credentials in all that is stored of a site, and reports whether it found any.
// The records' history gets no entry for this.
func HideCredentials(ctx context.Context, tx *sql.Tx, site string, mask secret.Mask) (found bool, _ error) {
	for table, columns := range maskedColumns {
		for _, column := range columns {
			statement := fmt.Sprintf(`UPDATE %s SET %s = replace(%[2]s, $2, $3) WHERE site = $1 AND %[2]s <> replace(%[2]s, $2, $3)`, table, column)
			for _, spelling := range mask.Spellings() {
				result, err := tx.ExecContext(ctx, statement, site, spelling.Plain, spelling.Masked)
				if err != nil {
					return false, err
				}
				changed, _ := result.RowsAffected() // both drivers know the count
				found = found || changed > 0
			}
		}
	}
	lists, err := Lists(ctx, tx, site)
	if err != nil {
		return false, err
	}
	for _, list := range lists { // a list is found by the digest of its address
		_, err := tx.ExecContext(ctx, `UPDATE lists SET digest = $3 WHERE site = $1 AND address = $2`, site, list.Address, record.Digest(list.Address))
		if err != nil {
			return false, err
		}
	}
	return found, nil
}
