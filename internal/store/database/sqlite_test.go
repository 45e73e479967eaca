package database

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

const addHost = `INSERT INTO pace VALUES ($1, 0, 0, 0)`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openFile(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func shortenBusyTimeout(t *testing.T) {
	usual := busyTimeout
	busyTimeout = 20 * time.Millisecond
	t.Cleanup(func() { busyTimeout = usual })
}

func TestAWriterWaitsForASlowPagedrain(t *testing.T) {
	shortenBusyTimeout(t)
	waitsForSlowWriter(t, func(db *sql.DB) error { _, err := db.Exec(addHost, "shop.test"); return err })
	waitsForSlowWriter(t, func(db *sql.DB) error { return migrate.Transact(t.Context(), db, func(*sql.Tx) error { return nil }) })
}

func waitsForSlowWriter(t *testing.T, write func(*sql.DB) error) {
	path := filepath.Join(t.TempDir(), "a.db")
	slow, other := openFile(t, path), openFile(t, path)
	waited := make(chan error, 1)
	check(t, migrate.Transact(t.Context(), slow, func(*sql.Tx) error {
		for deadline := time.Now().Add(time.Minute); isMissing(path + heartbeatSuffix); time.Sleep(busyTimeout) {
			if time.Now().After(deadline) {
				return errors.New("there is no heartbeat")
			}
		}
		go func() { waited <- write(other) }()
		time.Sleep(20 * busyTimeout) // long enough for several attempts to fail
		return nil
	}))
	check(t, <-waited)
	if !isMissing(path + heartbeatSuffix) {
		t.Error("the heartbeat file is left")
	}
}

func TestAWriterGivesUpOnAStuckOne(t *testing.T) {
	shortenBusyTimeout(t)
	path := filepath.Join(t.TempDir(), "a.db")
	db := openFile(t, path)
	stuck, err := sql.Open("sqlite", path+"?_txlock=immediate")
	check(t, err)
	defer func() { check(t, stuck.Close()) }()
	lastBeat := time.Now().Add(-maxHeartbeatAge + 20*busyTimeout)
	check(t, errors.Join(os.WriteFile(path+heartbeatSuffix, nil, 0o600), os.Chtimes(path+heartbeatSuffix, lastBeat, lastBeat)))
	err = migrate.Transact(t.Context(), stuck, func(*sql.Tx) error { _, err := db.Exec(addHost, "shop.test"); return err })
	if err == nil || !strings.Contains(Explain(path, err).Error(), "is locked") || isFresh(path+heartbeatSuffix) {
		t.Errorf("got %v, %s after the last heartbeat", err, time.Since(lastBeat))
	}
}

func TestAnUnwritableDatabaseIsReadWithItsLog(t *testing.T) {
	live := filepath.Join(t.TempDir(), "a.db")
	db := openFile(t, live)
	_, err := db.Exec(`INSERT INTO pace VALUES ('in the file', 0, 0, 0); PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO pace VALUES ('in the log', 0, 0, 0)`)
	check(t, err)
	for _, c := range []struct {
		suffixes []string
		want     int
	}{{[]string{""}, 1}, {[]string{"", "-wal"}, 2}, {[]string{"", "-wal", "-shm"}, 2}} {
		dir := t.TempDir()
		path := filepath.Join(dir, "a.db")
		for _, suffix := range c.suffixes {
			content, err := os.ReadFile(live + suffix)
			check(t, errors.Join(err, os.WriteFile(path+suffix, content, 0o600)))
		}
		var hosts int
		check(t, readUnwritable(t.Context(), path, func(db *sql.DB) error { return db.QueryRow(`SELECT count(*) FROM pace`).Scan(&hosts) }))
		if files, _ := os.ReadDir(dir); hosts != c.want || len(files) != len(c.suffixes) {
			t.Errorf("with the files %q: got %d hosts, want %d, and left %v", c.suffixes, hosts, c.want, files)
		}
	}
}

func TestAWriteDuringAReadWithoutLocksIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	db, err := Open(t.Context(), path)
	check(t, err)
	check(t, db.Close())
	err = readUnwritable(t.Context(), path, func(*sql.DB) error { _, err := openFile(t, path).Exec(addHost, "shop.test"); return err })
	if err == nil || !strings.Contains(err.Error(), "was written to while it was read") {
		t.Errorf("got %v", err)
	}
}

// SQLite before 3.38 cannot even back up a database whose schema has one of the operators -> and ->>.
func TestTheSchemaSuitsOlderSQLite(t *testing.T) {
	var names sql.NullString
	check(t, openFile(t, Memory).QueryRow(`SELECT group_concat(name) FROM sqlite_schema WHERE sql LIKE '%->%'`).Scan(&names))
	if names.Valid {
		t.Errorf("%s use a JSON operator", names.String)
	}
}
