package migrate_test

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	_ "modernc.org/sqlite"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

func TestApply(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "a.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	apply := func(owner string, migrations ...string) error {
		files := fstest.MapFS{}
		for i, text := range migrations {
			files[fmt.Sprintf("migrations/%04d.sql", i+1)] = &fstest.MapFile{Data: []byte(text)}
		}
		return migrate.Apply(t.Context(), db, owner, files)
	}
	const first, second = `CREATE TABLE log (n); INSERT INTO log VALUES (1)`, `INSERT INTO log VALUES (2)`

	if err := apply("a", first, `INSERT INTO log VALUES (9); nonsense`); err == nil || !strings.Contains(err.Error(), "0002.sql") {
		t.Errorf("a broken migration gives %v", err)
	}
	if err := errors.Join(apply("a", first, second), apply("a", first, second), apply("b", `INSERT INTO log VALUES (3)`)); err != nil {
		t.Error(err)
	}
	if err := apply("a", first); !errors.Is(err, migrate.ErrNewer) {
		t.Errorf("an older release gets %v", err)
	}
	var log string
	if err := db.QueryRow(`SELECT group_concat(n) FROM log`).Scan(&log); err != nil || log != "1,2,3" {
		t.Errorf("ran %s (%v)", log, err)
	}
}
