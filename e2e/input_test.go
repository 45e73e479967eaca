package e2e

import (
	"database/sql"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadInput(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	s.serve("/scripted", "text/html", page("", byPageNumber))
	s.serve("/about", "text/html", page("<h1>About us</h1><p>We sell things for the kitchen.</p>", ""))
	s.serve("/manual.pdf", "application/pdf", "%PDF-1.7\n")
	s.serve("/empty", "text/html", "")
	s.HandleFunc("/download", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="stock.bin"`)
		write(w, "application/octet-stream", "\x00\x01")
	})
	s.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		for chunk := strings.Repeat("<p>and on</p>", 1<<16); r.Context().Err() == nil; {
			write(w, "text/html", chunk)
		}
	})
	// Nothing listens at the near end of a connection, and no other test can take that port while it is open.
	held, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Close() }()
	u.drain(0, s.list).completes("http")
	u.write("notes.db", "These are somebody's notes, and no database.\n")

	for _, c := range []struct {
		status int
		says   string
		args   []string
	}{
		{2, "ftp://shop.example", []string{"ftp://shop.example/list"}},
		{2, "missing.yaml", []string{"missing.yaml"}},
		{2, "--delay", []string{s.list, "--delay", "soon"}},
		{2, "no-such-folder", []string{s.list, "-o", "no-such-folder/out.jsonl"}},
		{1, "refused", []string{"http://" + held.LocalAddr().String()}},
		{1, "404 Not Found", []string{s.url + "/nothing"}},
		{1, "no list on", []string{s.url + "/about"}},
		{1, "application/pdf", []string{s.url + "/manual.pdf"}},
		{1, "is not a page", []string{s.url + "/download"}},
		{1, "is empty", []string{s.url + "/empty"}},
		{1, "MiB", []string{s.url + "/endless"}},
		{1, "no Chrome found", []string{s.url + "/scripted", "--browser", "/no/such/chrome"}},
		{1, "notes.db", []string{s.list, "--db", "notes.db"}},
	} {
		command := u.run(c.status, append([]string{"run", "-q"}, c.args...)...).says(c.says, "\nhint: ").gives(nil)
		if lines := strings.Count(command.stderr.String(), "\n"); lines != 2 {
			t.Errorf("want a message and a hint, got:\n%s", &command.stderr)
		}
	}
	u.run(0, "export", s.list).gives(products(0, stock))
	if !strings.HasPrefix(u.read("notes.db"), "These are") {
		t.Error("a file that is no database was changed")
	}
}

func TestLockedDatabase(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.drain(0, s.list).completes("http")
	db, err := sql.Open("sqlite", filepath.Join(u.folder, "pagedrain.db")+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	lock, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lock.Rollback() }()
	u.drain(1, s.list).says("pagedrain.db", "locked", "\nhint: ")
	u.run(0, "export", s.list).gives(products(0, stock))
}

func TestFailedRunLeavesTheOutputFile(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	u.drain(1, s.list, "-o", u.write("out.jsonl", "yesterday's\n"))
	if got := u.read("out.jsonl"); got != "yesterday's\n" {
		t.Errorf("the file now holds %q", got)
	}
}

func TestSettingsRank(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	config := []string{"--config", u.write("SETTINGS.YAML", "max-records: 3\n")}
	u.drain(0, s.list, config...).gives(products(0, 3))
	u.env = []string{"PAGEDRAIN_MAX_RECORDS=5"}
	u.drain(0, s.list, config...).gives(products(0, 5))
	u.drain(0, s.list, append(config, "--max-records", "7")...).gives(products(0, 7))
	u.env = []string{"PAGEDRAIN_MAX_RECORDS=many"}
	u.drain(2, s.list).says("max-records", `"many"`)
}
