package database

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// Marking most of a large site's records as gone is such a statement.
func TestAStatementMayChangeMoreThanItsJournalHoldsInMemory(t *testing.T) {
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "large.db"))
	check(t, err)
	defer func() { check(t, db.Close()) }()
	check(t, migrate.Transact(t.Context(), db, func(tx *sql.Tx) error {
		_, err := tx.Exec(`CREATE TABLE large (content BLOB NOT NULL);
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) INSERT INTO large SELECT zeroblob(3000) FROM n;
			UPDATE large SET content = randomblob(3000)`)
		return err
	}))
}
