package session_test

import (
	"os"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/session"
	"github.com/pagedrain/pagedrain/internal/testkit/servers"
)

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestAnExpiredSessionIsClosedAndTheNextLoginDeletesIt(t *testing.T) {
	db, err := database.Open(t.Context(), servers.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	store := session.Store{DB: db, Reader: db, Token: "secret"}
	begin := func(lifetime time.Duration) string {
		id, err := store.Begin(t.Context(), lifetime)
		if err != nil {
			t.Fatal(err)
		}
		return id
	}

	const day = 24 * time.Hour
	current, expired := begin(day), begin(-day)
	for id, want := range map[string]bool{current: true, expired: false} {
		if isOpen, err := store.IsOpen(t.Context(), id); err != nil || isOpen != want {
			t.Errorf("a session is open: %t, want %t (%v)", isOpen, want, err)
		}
	}

	begin(day)
	var stored int
	if err := db.QueryRowContext(t.Context(), `SELECT count(*) FROM sessions`).Scan(&stored); err != nil || stored != 2 {
		t.Errorf("%d sessions are stored, want the 2 that are open (%v)", stored, err)
	}
}
