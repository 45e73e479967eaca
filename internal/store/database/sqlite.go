package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// With WAL and synchronous NORMAL, a commit survives a crash of the process. A power cut may lose the last few commits,
// but never damages the file.
const sqliteOptions = "?_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)&_txlock=immediate"

// busyTimeout is how long to wait for a lock that another program holds. Tests shorten it.
var busyTimeout = 10 * time.Second

var (
	errForeignTables = errors.New("it holds the tables of another program")
	uriEscaper       = strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23", "//", "/")
)

// openSQLite opens a database file. If the file is missing, it is created so that only its owner can read it.
func openSQLite(ctx context.Context, path string) (*sql.DB, error) {
	if path != Memory {
		// SQLite gives its WAL and shared-memory files the same permissions as this file.
		if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
			_ = file.Close() // nothing was written
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, hint.Wrap(fmt.Errorf("creating the database: %w", err), "give "+hint.DB+" a path in a folder that you can write to")
		}
	}
	return openSQLiteWriter(ctx, path)
}

// OpenTemporary opens an empty database in a temporary file, which SQLite removes when the database is closed.
func OpenTemporary(ctx context.Context) (*sql.DB, error) { return openSQLiteWriter(ctx, "") }

func openSQLiteWriter(ctx context.Context, path string) (*sql.DB, error) {
	// A large publication or a slow reader makes the write-ahead log grow. With a limit, it shrinks to 64 MiB afterwards.
	const logLimit = "&_pragma=journal_size_limit(67108864)"
	db, err := connectSQLite(path, sqliteOptions+logLimit)
	if err != nil {
		return nil, Explain(path, err)
	}
	if err := migrateSQLite(ctx, db); err != nil {
		return nil, errors.Join(Explain(path, err), db.Close())
	}
	return db, nil
}

// connectSQLite returns a pool of one connection. SQLite allows only one writer, and waiting for the pool's connection is
// fairer than polling for the file's lock.
func connectSQLite(path, options string) (*sql.DB, error) {
	connector, err := sqlite.NewConnector(fmt.Sprintf("file:%s%s&_pragma=busy_timeout(%d)", uriEscaper.Replace(path), options, busyTimeout.Milliseconds()))
	if err != nil {
		return nil, err
	}
	if isShared := path != "" && path != Memory; isShared {
		connector = waitingConnector{connector, realPath(path) + heartbeatSuffix}
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	return db, nil
}

// realPath follows symbolic links, as SQLite does to find the files beside a database.
func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// checkTables refuses a database that another program has made.
func checkTables(ctx context.Context, db *sql.DB) error {
	var tables, versionTables int
	err := db.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE name = $1) FROM sqlite_schema`, migrate.Table).Scan(&tables, &versionTables)
	if err == nil && tables > 0 && versionTables == 0 {
		return errForeignTables
	}
	return err
}

func migrateSQLite(ctx context.Context, db *sql.DB) error {
	if err := checkTables(ctx, db); err != nil {
		return err
	}
	if err := migrate.Apply(ctx, db, tablesOwner, migrations); err != nil {
		return err
	}
	return useWAL(ctx, db) // last, because it writes to the file, and a file that is refused must stay untouched
}

// useWAL switches to write-ahead logging. It retries, because SQLite's busy timeout does not cover the lock that the
// switch takes, and another process may be creating the same file.
func useWAL(ctx context.Context, db *sql.DB) (err error) {
	const timeout, pause = 5 * time.Second, 10 * time.Millisecond
	for start := time.Now(); time.Since(start) < timeout; time.Sleep(pause) {
		if _, err = db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); sqliteCode(err) != codes.SQLITE_BUSY {
			break
		}
	}
	return err
}

// Checkpoint moves what it can from SQLite's write-ahead log into the file, without waiting for anyone. It does nothing
// in PostgreSQL.
func Checkpoint(ctx context.Context, db *sql.DB) (err error) {
	if !dialect.Of(db).Postgres {
		_, err = db.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`)
	}
	return err
}

// sqliteCode returns an error's primary result code, without the extended bits, or 0 if the error is not SQLite's.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func openSQLiteReader(path string) (*sql.DB, error) {
	db, err := connectSQLite(path, sqliteOptions+"&_pragma=query_only(1)")
	if err != nil {
		return nil, Explain(path, err)
	}
	const maxReaders = 16 // each has a page cache of its own
	db.SetMaxOpenConns(maxReaders)
	db.SetConnMaxIdleTime(time.Minute)
	return db, nil
}

func isUnwritable(err error) bool {
	code := sqliteCode(err)
	return code == codes.SQLITE_READONLY || code == codes.SQLITE_CANTOPEN || code == codes.SQLITE_PERM
}

func sqliteProblem(err error) (problem, advice string) {
	switch code := sqliteCode(err); {
	case errors.Is(err, errForeignTables):
		return "is not pagedrain's", "name another file with " + hint.DB + "; this one was left as it was"
	case code == codes.SQLITE_NOTADB:
		return "is not a SQLite file", "name another file with " + hint.DB + "; this one was left as it was"
	case code == codes.SQLITE_BUSY || code == codes.SQLITE_LOCKED:
		return "is locked by another program, or by a pagedrain that is stuck", "close that program or end its transaction, and " + hint.RunAgain
	case code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR:
		return "cannot be written; the disk may be full", "make room, and " + hint.RunAgain + ": it goes on from the last batch"
	case isUnwritable(err):
		return "cannot be opened for writing", "make the file and its folder writable, or name another with " + hint.DB
	case code == codes.SQLITE_CORRUPT:
		return "is damaged", "restore a backup, or save what is left with: sqlite3 OLD .recover | sqlite3 NEW"
	}
	return "", ""
}
