package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// With WAL and synchronous NORMAL a commit survives the death of the process. A power cut may lose the last few,
// and never damages the file.
const settings = "?_pragma=busy_timeout(10000)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)&_txlock=immediate"

var (
	errForeign = errors.New("it holds the tables of another program")
	uriEscaper = strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23", "//", "/")
)

// openSQLite creates the file, for its owner's eyes only, if there is none.
func openSQLite(ctx context.Context, path string) (*sql.DB, error) {
	if path != Memory {
		// SQLite gives its other files the mode of this one.
		if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
			_ = file.Close() // nothing was written
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, hint.Wrap(fmt.Errorf("creating the database: %w", err), "give --db a path in a folder that you can write to")
		}
	}
	return open(ctx, path)
}

// OpenTemporary opens a database of its own, which SQLite keeps in a temporary file and removes.
func OpenTemporary(ctx context.Context) (*sql.DB, error) { return open(ctx, "") }

func open(ctx context.Context, path string) (*sql.DB, error) {
	const cache = "&_pragma=cache_size(-12288)" // for the index of keys. Readers are several, and keep the default.
	db, err := sql.Open("sqlite", "file:"+uriEscaper.Replace(path)+settings+cache)
	if err != nil {
		return nil, Explain(path, err)
	}
	// SQLite has one writer anyway, and a queue in the process is fairer than polling for the lock.
	db.SetMaxOpenConns(1)
	if err := prepare(ctx, db); err != nil {
		return nil, errors.Join(Explain(path, err), db.Close())
	}
	return db, nil
}

func prepare(ctx context.Context, db *sql.DB) error {
	var tables, ours int
	err := db.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE name = $1) FROM sqlite_schema`, migrate.Table).Scan(&tables, &ours)
	if err != nil {
		return err
	}
	if tables > 0 && ours == 0 {
		return errForeign
	}
	if err := migrate.Apply(ctx, db, "dataset", migrations); err != nil {
		return err // before the mode is set, which would change a file that is refused
	}
	return useWAL(ctx, db)
}

// useWAL sets the journal's mode. SQLite does not wait for the lock that this takes, and another process may be
// creating the same file.
func useWAL(ctx context.Context, db *sql.DB) (err error) {
	const patience, pause = 5 * time.Second, 10 * time.Millisecond
	for start := time.Now(); time.Since(start) < patience; time.Sleep(pause) {
		if _, err = db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); codeOf(err) != codes.SQLITE_BUSY {
			break
		}
	}
	return err
}

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func readSQLite(path string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+uriEscaper.Replace(path)+settings+"&_pragma=query_only(1)")
	if err != nil {
		return nil, Explain(path, err)
	}
	db.SetMaxOpenConns(16)
	db.SetConnMaxIdleTime(time.Minute)
	return db, nil
}

func sqliteProblem(err error) (problem, advice string) {
	switch code := codeOf(err); {
	case errors.Is(err, errForeign):
		return "is not pagedrain's", "name another file with --db; this one was left as it was"
	case code == codes.SQLITE_NOTADB:
		return "is not a SQLite file", "name another file with --db; this one was left as it was"
	case code == codes.SQLITE_BUSY || code == codes.SQLITE_LOCKED:
		return "is locked by another program", "close that program or end its transaction, and run the same command again"
	case code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR:
		return "cannot be written; the disk may be full", "make room, and run the same command again: it goes on from the last batch"
	case code == codes.SQLITE_READONLY || code == codes.SQLITE_CANTOPEN || code == codes.SQLITE_PERM:
		return "cannot be opened for writing", "make the file and its folder writable, or name another with --db"
	case code == codes.SQLITE_CORRUPT:
		return "is damaged", "restore a backup, or save what is left with: sqlite3 OLD .recover | sqlite3 NEW"
	}
	return "", ""
}
