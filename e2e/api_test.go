package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/database"
)

// raw sends a request as it is written, which net/http's client would not.
func (d *daemon) raw(request string) (status int, header http.Header, text string) {
	d.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(d.url, "http://"))
	if err != nil {
		d.Fatal(err)
	}
	defer func() { _ = connection.Close() }()
	_, _ = io.WriteString(connection, request) // the answer may come before all is sent
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		d.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body) // a refusal may end with a reset
	return response.StatusCode, response.Header, string(body)
}

func TestTheAPIRefusesWhatItCannotAnswerTruly(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile())
	u.addSite("other", s.typedProfile())
	d := u.serve("--token", "open-sesame")
	d.runs("shop")
	d.has(d.api("/sites/shop/records?only=new&run=1"), "#", "67")
	for path, status := range map[string]int{
		"shop/records?onyl=gone": 400, "shop/records?only=gone;limit=1": 400, "shop/export?limit=5": 400, "shop/runs?page=2": 400,
		"shop/records?only=new&since=1h&run=1": 400, "shop/records?only=new&run=2": 404, "other/records?only=new&run=1": 404,
	} {
		d.ask(status, "GET /api/v1/sites/"+path)
	}
	if allowed := d.ask(405, "PUT /api/v1/runs/1").header.Get("Allow"); allowed != "GET, HEAD, DELETE" {
		t.Errorf("a run allows %s", allowed)
	}
	d.ask(200, "GET /api/v1/sites", "Authorization: bearer  open-sesame")
	if _, _, text := d.raw("POST /api/v1/sites/shop/runs HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999999\r\n\r\n"); !strings.Contains(text, "Content Too Large") {
		t.Errorf("a large body gets %s", text)
	}
	if status, _, _ := d.raw("GET /healthz HTTP/1.1\r\nHost: a\r\nX: " + strings.Repeat("x", 40<<10) + "\r\n\r\n"); status != 431 {
		t.Errorf("a large head gets %d", status)
	}
	u.run(2, "serve", "--temporal-queue", strings.Repeat("q", 101)).says("1 to 100 ASCII")
}

func TestAnExportWithoutChunksHasItsLength(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.addSite("shop", serverRendered(t).typedProfile())
	d := u.serve()
	d.runs("shop")
	want := d.api("/sites/shop/export").text
	if _, header, text := d.raw("GET /api/v1/sites/shop/export HTTP/1.0\r\nHost: localhost\r\n\r\n"); text != want || header.Get("Content-Length") != fmt.Sprint(len(want)) {
		t.Errorf("got %d of %d bytes, with %v", len(text), len(want), header)
	}
	d.stop()
	u.leftNothingBehind()
}

func TestLargeThingsComeInPartsThatSaySo(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile("  a: h3\n  b: h3\n  c: h3\n  d: h3\n  e: h3\n  f: h3\n  g: h3\n  h: h3\n  i: h3\n  j: h3"))
	d := u.serve()
	d.runs("shop")
	d.runs("shop")
	if !strings.Contains(d.ask(200, "GET /sites/shop").text, "2 more fields") {
		t.Error("the site's page does not say that it lacks fields")
	}
	u.query(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
		INSERT INTO changes (site, run, key, at, change, field, old_value, new_value)
		SELECT site, 2, key, first_seen, 'changed', 'f' || i, '1', '2' FROM records, n WHERE key LIKE '%/5000' RETURNING site`)
	if !strings.Contains(d.ask(200, "GET /sites/shop/record?key="+s.url+"/product/5000").text, "the latest 500") {
		t.Error("the record's page does not say that it lacks history")
	}

	u.query(`UPDATE records SET fields = '{"text":"` + strings.Repeat("x", 300<<10) + `"}' RETURNING site`)
	first := d.api("/sites/shop/records")
	next, _, _ := strings.Cut(strings.TrimPrefix(first.header.Get("Link"), "</api/v1"), ">")
	d.has(first, "#", "55")
	d.has(d.api(next), "#", "12")
}

func TestAStalledDownloadLetsTheLogBeEmptied(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.db = "" // the log is SQLite's
	u.addSite("shop", serverRendered(t).typedProfile())
	d := u.serve()
	d.runs("shop")
	// The export must be larger than the buffers of a connection.
	u.query(`UPDATE records SET fields = '{"text":"` + strings.Repeat("x", 300<<10) + `"}' RETURNING site`)
	download, err := http.Get(d.url + "/api/v1/sites/shop/export")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = download.Body.Close() }()
	u.query(`UPDATE records SET fields = '{}' RETURNING site`)
	db, err := database.Open(t.Context(), filepath.Join(u.folder, "pagedrain.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var isBlocked bool
	if err := db.QueryRow(`PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&isBlocked, new(int), new(int)); err != nil || isBlocked {
		t.Errorf("the log could not be emptied: %v", err)
	}
	if rows, err := io.ReadAll(download.Body); err != nil || strings.Count(string(rows), `{"text":"x`) != stock {
		t.Errorf("got %d bytes, and %v", len(rows), err)
	}
}
