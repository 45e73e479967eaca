// Package database opens the SQLite file or PostgreSQL database that holds the queue and the records, and turns its
// errors into advice. Start with [Open]. The queries are elsewhere, in packages dataset and queue.
package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// Memory names a SQLite database that is kept in memory and lost when it is closed.
const Memory = ":memory:"

// tablesOwner is the name under which the versions of these migrations are stored.
const tablesOwner = "dataset"

//go:embed migrations
var migrations embed.FS

// Open opens a database by its path or its postgres:// address, and brings its tables up to date.
func Open(ctx context.Context, name string) (*sql.DB, error) {
	switch {
	case IsPostgres(name):
		return openPostgres(ctx, name)
	case isConnectionString(name):
		return nil, hint.Wrap(errors.New("the database must be a SQLite file or a postgres:// address"), "give "+hint.DB+" a path, such as pagedrain.db")
	}
	return openSQLite(ctx, name)
}

// Exists reports whether there may be a database to open. It is false only for a SQLite file that is missing.
func Exists(name string) bool {
	_, err := os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist) || isConnectionString(name) || IsPostgres(name)
}

// Files returns the paths of a SQLite database's file and of those that may stand beside it.
func Files(path string) []string {
	return []string{path, path + "-wal", path + "-shm", path + "-journal", path + heartbeatSuffix}
}

// OpenExisting is like [Open], but does not create a missing file.
func OpenExisting(ctx context.Context, name string) (*sql.DB, error) {
	if !Exists(name) {
		return nil, hint.Wrap(fmt.Errorf("there is no database %s", name), "make one with pagedrain run URL, or name another with "+hint.DB)
	}
	return Open(ctx, name)
}

// OpenReadOnly opens a second pool of connections to a database that [Open] has opened. Slow queries go through this
// pool, so that they do not hold up writers.
func OpenReadOnly(name string) (*sql.DB, error) {
	if IsPostgres(name) {
		return connectPostgres(name)
	}
	return openSQLiteReader(name)
}

// Explain adds the database's name and a hint to a database error that the user can fix. It returns other errors
// unchanged.
func Explain(name string, err error) error {
	problem, advice := sqliteProblem(err)
	if IsPostgres(name) {
		problem, advice = postgresProblem(err)
	}
	if errors.Is(err, migrate.ErrNewer) {
		problem, advice = "is too new", "upgrade pagedrain, or name another database with "+hint.DB
	}
	if problem == "" || hint.Of(err) != "" {
		return err
	}
	return hint.Wrap(fmt.Errorf("the database %s %s: %w", redactedName(name), problem, err), advice)
}

// isConnectionString reports whether name is meant for a database server of any kind, and so is not a file's path.
func isConnectionString(name string) bool {
	return strings.Contains(name, "://") || strings.Contains(name, "password=")
}
