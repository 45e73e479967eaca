package database_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := database.Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestANewFileIsPrivateAndInWALMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b?#%41.db")
	db := open(t, path)
	var mode string
	must(t, db.QueryRow(`PRAGMA journal_mode`).Scan(&mode))
	_, err := db.Exec(`INSERT INTO pace VALUES ('shop.test', 0, 0, 0)`)
	if err != nil || mode != "wal" {
		t.Errorf("the mode is %s (%v)", mode, err)
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if info, err := os.Stat(path + suffix); err != nil || info.Mode() != 0o600 {
			t.Errorf("%s: %v, %v", suffix, info, err)
		}
	}
}

func TestFilesThatAreRefusedStayUntouched(t *testing.T) {
	sqlite := func(statements string) []byte {
		path := filepath.Join(t.TempDir(), "made.db")
		db, err := sql.Open("sqlite", path)
		must(t, err)
		_, err = db.Exec(statements)
		must(t, errors.Join(err, db.Close()))
		content, err := os.ReadFile(path)
		must(t, err)
		return content
	}
	foreign := sqlite(`CREATE TABLE records (a)`)
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{foreign, "is not pagedrain's"},
		{sqlite(`CREATE TABLE ` + migrate.Table + ` (owner, version); INSERT INTO ` + migrate.Table + ` VALUES ('dataset', 999)`), "is too new"},
		{append(bytes.Clone(foreign[:100]), bytes.Repeat([]byte{0xff}, len(foreign)-100)...), "is damaged"},
		{[]byte("name,price\nhat,5\n"), "is not a SQLite file"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "given.db")
		must(t, os.WriteFile(path, c.content, 0o600))
		if _, err := database.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), path+" "+c.want) || hint.Of(err) == "" {
			t.Errorf("got %v, want %q", err, c.want)
		}
		after, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); !bytes.Equal(after, c.content) || len(files) != 1 {
			t.Errorf("a file that %s was changed, or has company: %v", c.want, files)
		}
	}
}

func TestBadPaths(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "no", "a.db"), "mysql://localhost/a"} {
		if _, err := database.Open(t.Context(), path); hint.Of(err) == "" {
			t.Errorf("%s: got %v", path, err)
		}
	}
	_, err := database.OpenExisting(t.Context(), filepath.Join(dir, "a.db"))
	if files, _ := os.ReadDir(dir); hint.Of(err) == "" || len(files) > 0 {
		t.Errorf("got %v, and the files %v", err, files)
	}
}

func TestSeveralMayCreateOneFileAtOnce(t *testing.T) {
	for range 10 {
		path := filepath.Join(t.TempDir(), "a.db")
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				db, err := database.Open(t.Context(), path)
				if err == nil {
					err = db.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
}

// A run that reaches --max-time cancels what is under way, and then publishes.
func TestMemoryOutlivesACancelledStatement(t *testing.T) {
	db := open(t, database.Memory)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := migrate.Transact(ctx, db, func(tx *sql.Tx) error {
		go cancel()
		_, err := tx.ExecContext(ctx, `WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT count(*) FROM endless`)
		return err
	})
	if err == nil {
		t.Fatal("the statement was not cancelled")
	}
	_, err = db.Exec(`DELETE FROM records`)
	must(t, err)
}
