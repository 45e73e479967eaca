// Package database opens the SQLite file or the PostgreSQL database that holds the queue and the records, and explains what can go wrong with it.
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

// Memory is the name of a database that lasts as long as the process.
const Memory = ":memory:"

//go:embed migrations
var migrations embed.FS

// Open opens a database by its path or its postgres:// address, and brings its tables up to date.
func Open(ctx context.Context, name string) (*sql.DB, error) {
	switch {
	case IsPostgres(name):
		return openPostgres(ctx, name)
	case strings.Contains(name, "://") || strings.Contains(name, "password="):
		return nil, hint.Wrap(errors.New("the database must be a SQLite file or a postgres:// address"), "give --db a path, such as pagedrain.db")
	}
	return openSQLite(ctx, name)
}

// Exists reports whether there is a database to open, as far as that shows without opening it.
func Exists(name string) bool {
	_, err := os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist) || strings.Contains(name, "://") || strings.Contains(name, "password=") || IsPostgres(name)
}

// OpenExisting is [Open] for a command that only reads.
func OpenExisting(ctx context.Context, name string) (*sql.DB, error) {
	if !Exists(name) {
		return nil, hint.Wrap(fmt.Errorf("there is no database %s", name), "make one with pagedrain run URL, or name another with --db")
	}
	return Open(ctx, name)
}

// OpenReadOnly opens a database that [Open] has opened, only to read. With it, a slow reader holds up no writer.
func OpenReadOnly(name string) (*sql.DB, error) {
	if IsPostgres(name) {
		return connectPostgres(name)
	}
	return readSQLite(name)
}

// Explain says what to do about an error of the database. It returns other errors as they are.
func Explain(name string, err error) error {
	problem, advice := sqliteProblem(err)
	if IsPostgres(name) {
		problem, advice = postgresProblem(err)
	}
	if errors.Is(err, migrate.ErrNewer) {
		problem, advice = "is too new", "upgrade pagedrain, or name another database with --db"
	}
	if problem == "" || hint.Of(err) != "" {
		return err
	}
	return hint.Wrap(fmt.Errorf("the database %s %s: %w", shown(name), problem, err), advice)
}
