//go:build fleet

package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/internal/testkit/servers"
)

func TestPostgresIsRestartedInMidRun(t *testing.T) {
	t.Parallel()
	s, u, server := serverRendered(t), newUser(t), servers.StartPostgres(t)
	u.db = server.Address
	var isAtFourthPage atomic.Bool
	stopped := make(chan struct{})
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 4 {
			isAtFourthPage.Store(true)
			select {
			case <-stopped:
			case <-r.Context().Done():
			}
		}
		return false
	})
	run := u.startDrain(s.list, "--db", server.Address, "--delay", "10ms", "-v")
	// A page is committed while the next is fetched, so the third may still be on its way to the database.
	eventually(t, "three pages are committed", func() bool {
		return isAtFourthPage.Load() && u.query(`SELECT count(*) FROM steps WHERE state = 'done'`) == "3"
	})
	server.Stop()
	close(stopped)
	server.Start()
	run.ends(0).completes("http").keepsSecret(servers.Password)
	if asked := s.asked("/list"); len(asked) > 7 {
		t.Errorf("it began anew: %s", asked)
	}
}

func TestPostgresTakesWhatASiteSends(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	s.serve("/api", "application/json", `{"items":[{"id":"a\u0000b","title":"Caf`+"\xe9"+`","n":12345678901234567890.10},{"id":"ab","title":"\ud83d","n":1},{"id":"c\u0000"}],"more":false}`)
	u.write("shop.yaml", "url: "+s.url+"/api\nkey: id\ngate: false\napi: {url: '"+s.url+"/api', records: $.items, more: $.more}\n")
	sqlite := u.drain(0, "shop.yaml", "--db", ":memory:").column("[id,title,n,_key]")
	postgres := u.drain(0, "shop.yaml", "--db", servers.Database(t)).column("[id,title,n,_key]")
	if got := strings.Join(postgres, ""); len(postgres) != 3 || got != strings.Join(sqlite, "") || !strings.Contains(got, "12345678901234567890.10") {
		t.Errorf("PostgreSQL gives %q, and SQLite %q", postgres, sqlite)
	}
}

func TestPostgresTakesLibpqParametersDirectlyAndThroughPgBouncer(t *testing.T) {
	t.Parallel()
	s, server := serverRendered(t), servers.StartPostgres(t)
	for schema, address := range map[string]string{"direct": server.Address, "pooled": server.StartPgBouncer()} {
		if err := server.Exec("CREATE SCHEMA " + schema); err != nil {
			t.Fatal(err)
		}
		u := newUser(t)
		u.db = strings.Replace(address, "127.0.0.1", "db.invalid", 1) + "&hostaddr=127.0.0.1&search_path=" + schema +
			"&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000&gssencmode=disable"
		for _, wantNew := range []int{stock, 0} {
			if got := u.drain(0, s.list, "--mode", "http").completes("http").report().New; got != wantNew {
				t.Errorf("%s: %d records are new, want %d", schema, got, wantNew)
			}
		}
		if got := u.query("SELECT count(*) FROM " + schema + ".records"); got != "67" {
			t.Errorf("the schema %s has %s records", schema, got)
		}
		u.run(1, "status", "--db", address+"&colour=red").says("refuses a parameter", "colour").keepsSecret(servers.Password)
	}
}

func TestPostgresAndTemporalThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	u, server, temporal := newUser(t), servers.StartPostgres(t), servers.StartTemporal(t)
	u.addSite("shop", "url: "+newShop(t).list)
	serve := func(status int, db string, flags ...string) *command {
		return u.run(status, append([]string{"serve", "--listen", "127.0.0.1:0", "--db", db}, flags...)...).keepsSecret(servers.Password)
	}
	notTemporal := strings.TrimPrefix(newShop(t).url, "http://")
	serve(2, "pagedrain.db", "--temporal", temporal.Address).says("needs PostgreSQL")
	serve(1, server.Address, "--temporal", notTemporal).says("connecting to Temporal at " + notTemporal)
	serve(1, server.Address, "--temporal", temporal.Address, "--temporal-namespace", "none").says("no namespace none")
	serve(1, server.Address, "--temporal", temporal.Address, "--temporal-api-key", servers.Password).says("--temporal-tls")
	serve(1, server.Address, "--temporal", temporal.Address, "--temporal-ca", "profiles/shop.yaml").says("holds no certificate")
	serve(1, strings.Replace(server.Address, "@", "x@", 1)).says("refuses the login")
	serve(1, strings.Replace(server.Address, "@", "/x@", 1)).says("cannot be read", "percent-encode")
	serve(1, strings.Replace(server.Address, "//", "/", 1)).says("cannot be read")
	serve(1, strings.Replace(server.Address, "?", "&password="+servers.Password+"?", 1)).says("cannot be read")
	serve(1, strings.Replace(server.Address, "/postgres?", "/none?", 1)).says("does not exist")
	if err := server.Exec(`INSERT INTO pagedrain_versions VALUES ('dataset', 99); CREATE SCHEMA theirs; CREATE TABLE theirs.sites ()`); err != nil {
		t.Fatal(err)
	}
	serve(1, server.Address).says("too new", "upgrade")
	serve(1, server.Address+"&search_path=theirs").says("another program's table")
	server.Stop()
	serve(1, server.Address).says("cannot be reached")
}
