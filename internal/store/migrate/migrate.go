// Package migrate brings a database's tables up to date. Start with [Apply].
//
// Migrations are numbered SQL files, and there are no down migrations. Each is a text/template that is executed with a
// [dialect.Dialect]. The files themselves belong to the packages that own the tables.
package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
)

// Table is the name of the table of schema versions. Its presence marks a database as pagedrain's.
const Table = "pagedrain_versions"

const filePattern = "migrations/*.sql"

// ErrNewer is wrapped by the error for a database that a later release has written.
var ErrNewer = errors.New("a newer pagedrain has written this database")

// Apply runs the files migrations/*.sql that the database has not had yet. Each is committed together with its version
// number. owner names the set of tables, since the queue and the dataset count their versions separately.
func Apply(ctx context.Context, db *sql.DB, owner string, files fs.FS) error {
	names, err := fs.Glob(files, filePattern)
	if err != nil {
		return err
	}
	for {
		// Check outside a transaction first. That takes no write lock, so a busy or read-only database still opens.
		if version, err := versionOf(ctx, db, owner); err == nil && version == len(names) {
			return nil
		}
		if err := Transact(ctx, db, func(tx *sql.Tx) error { return applyNext(ctx, tx, dialect.Of(db), owner, files, names) }); err != nil {
			return err
		}
	}
}

// RefuseNewer returns an error if the database has had more migrations than there are files. It stands in for [Apply]
// where the database cannot be written.
func RefuseNewer(ctx context.Context, db *sql.DB, owner string, files fs.FS) error {
	names, err := fs.Glob(files, filePattern)
	if err != nil {
		return err
	}
	version, err := versionOf(ctx, db, owner)
	if version > len(names) {
		return newerError(owner, version, len(names))
	}
	return err
}

func newerError(owner string, version, known int) error {
	return fmt.Errorf("%w: its %s tables are at version %d, and this one knows %d", ErrNewer, owner, version, known)
}

func versionOf(ctx context.Context, db dialect.Querier, owner string) (version int, err error) {
	err = db.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM `+Table+` WHERE owner = $1`, owner).Scan(&version)
	return version, err
}

// applyNext runs the next migration, unless another process has run the last one in the meantime.
func applyNext(ctx context.Context, tx *sql.Tx, sqlDialect dialect.Dialect, owner string, files fs.FS, names []string) error {
	if err := sqlDialect.Lock(ctx, tx, "migrations"); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS `+Table+` (owner TEXT, version INTEGER, PRIMARY KEY (owner, version))`); err != nil {
		return err
	}
	version, err := versionOf(ctx, tx, owner)
	switch {
	case err != nil || version == len(names):
		return err
	case version > len(names):
		return newerError(owner, version, len(names))
	}
	var statements strings.Builder
	migration, err := template.ParseFS(files, names[version])
	if err == nil {
		err = migration.Execute(&statements, sqlDialect)
	}
	if err == nil {
		_, err = tx.ExecContext(ctx, statements.String())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", names[version], err)
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO `+Table+` VALUES ($1, $2)`, owner, version+1)
	return err
}

// Transact runs work in a transaction, which it commits unless work fails.
func Transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
