package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// Read opens a database that must exist, calls read, and closes the database. It is for commands that store nothing.
//
// A SQLite file that cannot be written, as on a read-only mount, is not upgraded. So the queries of read must also work
// on the tables of every earlier release.
func Read(ctx context.Context, name string, read func(*sql.DB) error) error {
	db, err := OpenExisting(ctx, name)
	if isUnwritable(err) {
		return Explain(name, readUnwritable(ctx, realPath(name), read))
	} else if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // nothing was written
	return Explain(name, read(db))
}

// readUnwritable reads a SQLite file in place, without writing to it or beside it.
//
// SQLite's readers and writers coordinate through the -shm file, which exists while any process has the database open.
// If it is missing and cannot be made, the database must be read without locks. A writer that starts meanwhile, through
// another mount, could then change pages under the reader. That is detected afterwards, and is an error.
func readUnwritable(ctx context.Context, path string, read func(*sql.DB) error) error {
	logPath := path + "-wal"
	before := [...]fileVersion{versionOf(path), versionOf(logPath)}
	var options string
	switch {
	case isMissing(logPath) && isMissing(path+"-journal"): // all commits are in the file itself
		options = "?mode=ro&immutable=1"
	case isMissing(path + "-shm"): // in exclusive mode, SQLite keeps the log's index in memory
		options = "?mode=ro&vfs=unix-none&_pragma=locking_mode(EXCLUSIVE)"
	default:
		return readWith(ctx, path, sqliteOptions+"&mode=ro", read)
	}
	err := readWith(ctx, path, options, read)
	if before != [...]fileVersion{versionOf(path), versionOf(logPath)} {
		return hint.Wrap(fmt.Errorf("the database %s was written to while it was read, so the output may be wrong", path), hint.RunAgain)
	}
	return err
}

func readWith(ctx context.Context, path, options string, read func(*sql.DB) error) error {
	db, err := connectSQLite(path, options)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // nothing was written
	if err := cmp.Or(checkTables(ctx, db), migrate.RefuseNewer(ctx, db, tablesOwner, migrations)); err != nil {
		return err
	}
	return read(db)
}

// A fileVersion changes whenever its file is written. It is zero for a file that is missing.
type fileVersion struct{ size, modified int64 }

func versionOf(path string) fileVersion {
	info, err := os.Stat(path)
	if err != nil {
		return fileVersion{}
	}
	return fileVersion{info.Size(), info.ModTime().UnixNano()}
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
