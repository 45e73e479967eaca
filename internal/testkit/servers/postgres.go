package servers

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Password is the password of every [Postgres], for tests that check that it is never shown.
const Password = "hush-of-the-database"

// Postgres is a server with one empty database.
type Postgres struct {
	Address string // with the password
	PID     int

	t            testing.TB
	folder, port string
	stop         func()
}

// StartPostgres starts a server. Like most real ones, it collates text by language and not by bytes.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	folder, err := os.MkdirTemp("", "postgres")
	if err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(folder) })
		err = os.WriteFile(filepath.Join(folder, "password"), []byte(Password), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	p := &Postgres{t: t, folder: folder, port: freePort(t)}
	p.Address = fmt.Sprintf("postgres://tester:%s@127.0.0.1:%s/postgres?sslmode=disable", Password, p.port)
	output, err := p.command("initdb", "-D", "data", "-U", "tester", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync",
		"--locale", "C", "--locale-provider", "icu", "--icu-locale", "en").CombinedOutput()
	if err != nil {
		t.Fatalf("initdb: %v; make test-fleet installs it\n%s", err, output)
	}
	p.Start()
	t.Cleanup(p.Stop)
	return p
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + program); len(found) > 0 { // Debian keeps them off the PATH
		program = found[len(found)-1]
	}
	command := exec.Command(program, args...)
	command.Dir = p.folder
	if err := runUnprivileged(command); err != nil {
		p.t.Fatal(err)
	}
	return command
}

// Start starts the server again after [Postgres.Stop].
func (p *Postgres) Start() {
	server := p.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", p.port, "-k", "")
	p.stop = sync.OnceFunc(start(p.t, server, func() error { return p.Exec(`SELECT 1`) }))
	p.PID = server.Process.Pid
}

// Stop cuts all connections, and stops the server.
func (p *Postgres) Stop() { p.stop() }

// Exec runs statements.
func (p *Postgres) Exec(statements string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, p.Address+"&connect_timeout=10")
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, statements)
	return err
}
