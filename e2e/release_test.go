package e2e

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/store/database"
)

var release = flag.String("release", "", "first have pagedrain make testdata/releases/NAME, for a release with a new format")

const releases = "../testdata/releases"

// What each release has said of its database, by the file that keeps it.
var testimony = map[string]string{
	"status.jsonl":  "status --json",
	"records.jsonl": "export shop",
	"changes.jsonl": "export shop --only new,changed,gone",
	"history.jsonl": "export shop --history",
	"rejects.jsonl": "export shop --rejects",
	"plain.jsonl":   "export plain",
}

func TestTheDatabaseOfEachReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	if *release != "" {
		keepRelease(t, filepath.Join(releases, *release))
	}
	folders, err := os.ReadDir(releases)
	if len(folders) == 0 {
		t.Fatal("there is no release:", err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			u := newUser(t)
			u.db = ""
			if err := os.CopyFS(u.folder, os.DirFS(filepath.Join(releases, folder.Name()))); err != nil {
				t.Fatal(err)
			}
			for file, command := range testimony {
				u.run(0, strings.Fields(command)...).stillSays(u.read(file))
			}
			if got, want := u.views(), u.read("views.txt"); got != want {
				t.Errorf("the views have\n%s\nwant\n%s", got, want)
			}
			u.run(0, "status", "broken", "--dump", "dump")
			if calls := u.read("dump/calls.json"); !strings.Contains(calls, "/list") {
				t.Errorf("the run's last calls are %s", calls)
			}
			// The staged batches and detail pages give the same records again.
			u.run(0, "reprocess", "shop.yaml")
			u.run(0, "export", "shop").stillSays(u.read("records.jsonl"))
		})
	}
}

// stillSays checks that standard output has the rows, which may have gained fields.
func (c *command) stillSays(rows string) {
	c.Helper()
	got, want := slices.Collect(strings.Lines(c.stdout.String())), slices.Collect(strings.Lines(rows))
	if len(got) != len(want) || len(want) == 0 {
		c.Fatalf("pagedrain %s gave %d rows, want %d", c.Args[1:], len(got), len(want))
	}
	for i := range want {
		if !holds(gjson.Parse(got[i]), gjson.Parse(want[i])) {
			c.Errorf("pagedrain %s gave\n%s\nwant\n%s", c.Args[1:], got[i], want[i])
		}
	}
}

func holds(got, want gjson.Result) bool {
	if want.Type != gjson.JSON {
		return got.Raw == want.Raw
	}
	all := !want.IsArray() || len(got.Array()) == len(want.Array())
	want.ForEach(func(key, value gjson.Result) bool {
		all = all && holds(got.Get(gjson.Escape(key.String())), value)
		return all
	})
	return all
}

// views returns the rows of the SQL views.
func (u *user) views() string {
	u.Helper()
	db, err := database.OpenExisting(u.Context(), filepath.Join(u.folder, "pagedrain.db"))
	if err != nil {
		u.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var all strings.Builder
	for _, view := range [][2]string{
		{"current_records", "site, key, url, fields, first_seen, last_seen"},
		{"all_records", "site, key, gone_at"},
		{"record_history", "site, key, run, time, change, field, old, new"},
		{"rejected_records", "site, key, run, time, url, fields, reason, raw"},
	} {
		var rows string
		query := fmt.Sprintf(`SELECT group_concat(json_array(%[2]s), char(10) ORDER BY %[2]s) FROM %[1]s`, view[0], view[1])
		if err := db.QueryRowContext(u.Context(), query).Scan(&rows); err != nil {
			u.Fatal(err)
		}
		all.WriteString(view[0] + "\n" + rows + "\n")
	}
	return all.String()
}

// keepRelease has pagedrain make a database with something of everything, and keeps it with what is said of it.
func keepRelease(t *testing.T, folder string) {
	u := newUser(t)
	u.db = ""
	s, edit := editable(t)
	first := products(0, 3)
	u.drain(0, u.profile(withPages(s, servedAbout), detailFields))
	edit(cardsOf(first[1:2]), "")
	u.drain(0, "shop.yaml")
	edit("£"+first[0].Price, "£2.50", "£"+first[2].Price, "Ask us", cardsOf(products(4, 1)), cardsOf([]product{{1, "New pan", "9.99"}}))
	u.drain(0, "shop.yaml")

	u.drain(0, u.write("plain.yaml", "url: "+scripted(t, byPageNumber).list))
	broken := serverRendered(t)
	broken.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 3 {
			http.Error(w, "down", http.StatusInternalServerError)
		}
		return number(r, "page") == 3
	})
	u.drain(3, u.write("broken.yaml", "url: "+broken.list))

	files := map[string]string{"shop.yaml": u.read("shop.yaml"), "views.txt": u.views()}
	for file, command := range testimony {
		files[file] = u.run(0, strings.Fields(command)...).stdout.String()
	}
	files["pagedrain.db"] = u.read("pagedrain.db")
	err := errors.Join(os.MkdirAll(releases, 0o777), os.Mkdir(folder, 0o777)) // which refuses to replace a release
	for name, text := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}
