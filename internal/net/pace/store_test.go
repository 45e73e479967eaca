package pace

import (
	"database/sql"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	_ "modernc.org/sqlite"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

// open stands for one process: it has a single connection to the file in dir.
func open(t *testing.T, dir string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(dir, "pace.db")+
		"?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(OFF)&_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	exec(t, db, `CREATE TABLE IF NOT EXISTS pace
		(host TEXT PRIMARY KEY, last_at BIGINT NOT NULL, held_until BIGINT NOT NULL, slowed_by BIGINT NOT NULL)`)
	return db
}

func exec(t *testing.T, db *sql.DB, statement string, args ...any) {
	t.Helper()
	if _, err := db.Exec(statement, args...); err != nil {
		t.Fatal(err)
	}
}

func TestProcessesShareThePace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		wantSpaced(t, New(open(t, dir)), New(open(t, dir)), New(open(t, dir)))
	})
}

func TestHoldOfAnotherProcessIsSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		ours, theirs := New(open(t, dir)), New(open(t, dir))
		wantWait(t, ours, 0, 0)
		observe(t, theirs, 429, "10")
		time.Sleep(time.Second)
		wantWait(t, ours, 0, 9*time.Second)
	})
}

func TestNoDelayWritesNothing(t *testing.T) {
	db := open(t, t.TempDir())
	exec(t, db, `PRAGMA query_only = true`)
	p := New(db)
	for range 100 {
		waited(t, p, 0)
		observe(t, p, 200, "")
	}
	if err := p.Wait(t.Context(), host, time.Second); cause.Of(err) != cause.Machine {
		t.Errorf("a claim in a read-only database gave %v", err)
	}
}

func TestWaitingHoldsNoConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := open(t, t.TempDir())
		p := New(db)
		wantWait(t, p, time.Minute, 0)
		time.AfterFunc(1100*time.Millisecond, func() {
			if db.Stats().InUse != 0 {
				t.Error("a connection is in use")
			}
		})
		wantWait(t, p, time.Minute, time.Minute)
	})
}

func TestRequestFromTheFutureIsIgnored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := open(t, t.TempDir())
		exec(t, db, `INSERT INTO pace VALUES ($1, $2, 0, 0)`, host, time.Now().Add(time.Hour).UnixMilli())
		wantWait(t, New(db), time.Second, 0)
	})
}
