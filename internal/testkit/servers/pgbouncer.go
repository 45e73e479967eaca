package servers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// StartPgBouncer puts PgBouncer in front of the server, in session mode, and returns the address that leads through it.
func (p *Postgres) StartPgBouncer() (address string) {
	p.t.Helper()
	port := freePort(p.t)
	for name, text := range map[string]string{
		"users.txt": fmt.Sprintf("%q %q\n", "tester", Password),
		"pgbouncer.ini": fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = session
`, p.port, port),
	} {
		if err := os.WriteFile(filepath.Join(p.folder, name), []byte(text), 0o644); err != nil {
			p.t.Fatal(err)
		}
	}
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer" // Debian's folder, which is only on root's PATH
	}
	pooled := Postgres{Address: strings.Replace(p.Address, ":"+p.port+"/", ":"+port+"/", 1)}
	p.t.Cleanup(start(p.t, p.command(program, "pgbouncer.ini"), func() error { return pooled.Exec(`SELECT 1`) }))
	return pooled.Address
}
