package servers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// OnPostgres reports whether the storage tests are to use PostgreSQL, as they do under make test-fleet.
func OnPostgres() bool { return os.Getenv("TEST_STORE") == "postgres" }

// shared is the server for all of a package's tests, each of which gets a schema.
var shared struct {
	sync.Mutex
	server   *Postgres
	schemas  int
	cleanups []func()
}

// packageScope wraps a test so that its cleanups run at the end of [Main], and the shared server outlives it.
type packageScope struct{ testing.TB }

func (packageScope) Cleanup(cleanup func()) { shared.cleanups = append(shared.cleanups, cleanup) }

// Main runs the tests of a package that uses [Database].
func Main(m *testing.M) int {
	status := m.Run()
	for _, cleanup := range slices.Backward(shared.cleanups) {
		cleanup()
	}
	return status
}

// Database returns the name of an empty database for a storage test.
func Database(t testing.TB) string {
	if !OnPostgres() {
		return filepath.Join(t.TempDir(), "test.db")
	}
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		shared.server = StartPostgres(packageScope{t})
	}
	shared.schemas++
	if err := shared.server.Exec(fmt.Sprint("CREATE SCHEMA test", shared.schemas)); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(shared.server.Address, "&search_path=test", shared.schemas)
}
