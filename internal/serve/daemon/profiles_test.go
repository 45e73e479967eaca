package daemon

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/database"
)

const (
	teasURL   = "url: https://shop.example/teas\n"
	someLogin = `[{"name": "a", "value": "b", "domain": "shop.example"}]`
)

// editable returns a daemon that does not serve, in a new working folder with profiles and data. Each file is a path and
// its content, or "-> " and where it links to.
func editable(t *testing.T, files ...string) *Daemon {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("profiles", 0o700), os.Mkdir("data", 0o700)))
	for i := 0; i < len(files); i += 2 {
		must(t, os.MkdirAll(filepath.Dir(files[i]), 0o700))
		if target, isLink := strings.CutPrefix(files[i+1], "-> "); isLink {
			must(t, os.Symlink(target, files[i]))
		} else {
			must(t, os.WriteFile(files[i], []byte(files[i+1]), 0o600))
		}
	}
	const path = "data/db.json" // an output could have this name
	db, err := database.Open(t.Context(), path)
	must(t, err)
	d, err := New(t.Context(), Options{Folder: "profiles", Edit: true, DatabaseFile: path, DB: db, Reader: db, Log: slog.New(slog.DiscardHandler)}, Local)
	must(t, err)
	t.Cleanup(func() { d.Engine.Close(); _ = db.Close() })
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func TestSavingKeepsTheFormOfTheFile(t *testing.T) {
	inUTF16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	const before, after = "# çay\n" + teasURL, "# çay\n" + teasURL + "paused: true\n"
	inCRLF := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for what, form := range map[string]func(string) string{
		"plain":  func(text string) string { return text },
		"CRLF":   inCRLF,
		"BOM":    func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string { return inUTF16(inCRLF(text)) },
	} {
		d := editable(t, "elsewhere/real.yml", form(before), "profiles/teas.yaml", "-> ../elsewhere/real.yml")
		must(t, os.Chmod("elsewhere/real.yml", 0o640))
		read, err := d.ProfileFile("teas")
		if err != nil || strings.ReplaceAll(read.Text, "\r", "") != before {
			t.Errorf("%s: read %q (%v)", what, read.Text, err)
		}
		saved, err := d.SaveProfile(t.Context(), "teas", inCRLF(after), read.Version) // as a textarea sends it
		must(t, err)
		info, _ := os.Lstat("elsewhere/real.yml")
		if got := contentOf("elsewhere/real.yml"); got != form(after) || info.Mode() != 0o640 {
			t.Errorf("%s: the file is %q, with the mode %s", what, got, info.Mode())
		}
		if site, _ := d.Profile("teas"); !site.Paused {
			t.Errorf("%s: the change has not been loaded", what)
		}
		must(t, d.RemoveProfile(t.Context(), "teas", saved.Version))
		if _, loaded := d.Profile("teas"); loaded || contentOf("profiles/teas.yaml") != "" || contentOf("elsewhere/real.yml") == "" {
			t.Errorf("%s: removing took less or more than the link", what)
		}
	}
}

func TestAChangeOnDiskIsNotOverwritten(t *testing.T) {
	d := editable(t, "profiles/teas.yaml", teasURL)
	read, err := d.ProfileFile("teas")
	must(t, err)
	const byHand = teasURL + "# by hand\n"
	must(t, errors.Join(os.WriteFile("profiles/teas.yaml", []byte(byHand), 0o600), os.WriteFile("profiles/unscanned.yml", []byte(byHand), 0o600)))
	_, stale := d.SaveProfile(t.Context(), "teas", teasURL+"card: li", read.Version)
	_, notNew := d.SaveProfile(t.Context(), "teas", teasURL, NoVersion)
	_, unscanned := d.SaveProfile(t.Context(), "unscanned", teasURL, NoVersion)
	_, removed := d.SaveProfile(t.Context(), "gone", teasURL, read.Version)
	lastMoment := d.folder.write(storedFile{site: "teas", file: "teas.yaml", content: []byte(teasURL), exists: true}, []byte("card: li"))
	for i, err := range []error{stale, notNew, unscanned, removed, lastMoment, d.RemoveProfile(t.Context(), "teas", read.Version)} {
		if !errors.Is(err, ErrChanged) {
			t.Errorf("change %d: got %v", i, err)
		}
	}
	if entries, _ := os.ReadDir("profiles"); len(entries) != 2 || contentOf("profiles/teas.yaml") != byHand || contentOf("profiles/unscanned.yml") != byHand {
		t.Errorf("the folder has changed: %v", entries)
	}
}

func TestOneOfManySavesWinsWhileTheFolderIsScanned(t *testing.T) {
	d := editable(t)
	version := NoVersion
	for round := range 10 {
		var winner atomic.Pointer[ProfileFile]
		var editors sync.WaitGroup
		for n := range 4 {
			editors.Go(func() { _ = d.folder.scan(t.Context()) })
			editors.Go(func() {
				saved, err := d.SaveProfile(t.Context(), "teas", fmt.Sprintf("%scard: .c%d-%d", teasURL, round, n), version)
				if err == nil && winner.Swap(&saved) != nil || err != nil && !errors.Is(err, ErrChanged) {
					t.Errorf("a second save went through, or failed otherwise: %v", err)
				}
			})
		}
		editors.Wait()
		if site, _ := d.Profile("teas"); winner.Load().Text != teasURL+"card: "+site.Card {
			t.Fatalf("saved %q, but the card is %q", winner.Load().Text, site.Card)
		}
		version = winner.Load().Version
	}
}

func TestNamesOfSites(t *testing.T) {
	d := editable(t, "profiles/teas.yaml", teasURL, "profiles/file.yml", teasURL+"name: a/b", "profiles/twin.yaml", teasURL+"name: teas",
		"profiles/broken.yaml", "url: [\n", "outside.yaml", teasURL)
	for _, c := range []struct{ name, more, want string }{
		{"Çay & kahve 2.0", "", "saved to Çay & kahve 2.0.yaml"},
		{"mugs.yaml", "name: mugs.yaml", "saved to mugs.yaml.yaml"},
		{"a/b", "name: a/b", "saved to file.yml"},
		{"broken", "", "saved to broken.yaml"},
		{"twin", "name: teas", "teas.yaml has the name teas too"},
		{"twin", "name: cups", "saved to twin.yaml"},
		{"a/b", "", "this site is called a/b"},
		{"pots", "name: teas", "this site is called pots"},
		{"TEAS", "", "there is a site teas already"},
		{"file", "", "the folder has a file file.yml"},
		{"../outside", "", "it starts with a dot"},
		{"x/../../outside", "", "cannot have any of"},
		{`x\y`, "", "cannot have any of"},
		{".hidden", "", "it starts with a dot"},
		{"pots ", "", "ends with a space"},
		{"", "", "it is empty"},
		{"a\x00b", "", "invisible"},
		{"a\u202eb", "", "invisible"},
		{"a\xffb", "", "invisible"},
		{strings.Repeat("é", 101), "", "longer than 200"},
	} {
		saved, err := d.SaveProfile(t.Context(), c.name, teasURL+c.more, AnyVersion)
		got := fmt.Sprint(err)
		if _, loaded := d.Profile(saved.Name); loaded {
			got = "saved to " + saved.File
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q with %q: got %s, want %s", c.name, c.more, got, c.want)
		}
	}
	if _, err := d.ProfileFile("../outside"); !errors.Is(err, ErrNotFound) {
		t.Errorf("reading a file outside the folder: %v", err)
	}
}

func TestANewOutputStaysInTheDatabasesFolder(t *testing.T) {
	d := editable(t,
		"profiles/member.yaml", teasURL+"auth: ../data/logins/7.json", "data/logins/7.json", someLogin, "data/unused.json", someLogin,
		"profiles/broken.yaml", teasURL+"auth: ../data/missing.json", "profiles/linked.yaml", "-> ../data/profile.json", "data/profile.json", teasURL,
		"outside/old.csv", "a", "data/old.csv", "a", "data/out", "-> ../outside", "data/link.csv", "-> ../outside/old.csv",
		"data/dangling", "-> ../nowhere", "data/days/2031-01-01", "-> ../../outside", "data/alias.csv", "-> db.json", "data/files/teas", "-> ../../outside",
		"door", "-> data")
	d.Login = "data/shared.json"
	working, _ := os.Getwd()
	const allowed, outside, overwrites = "<nil>", "must lie in the database's folder", "would overwrite"
	for setting, want := range map[string]string{
		"output: data/teas.csv":                                allowed,
		"output: ./data/old.csv":                               allowed,
		"output: door/new/{date}/teas-{run}.json":              allowed,
		"output: " + working + "/data/teas.csv":                allowed,
		"output: ../" + filepath.Base(working) + "/data/a.csv": allowed,
		"files: data":                           allowed,
		"files: data/downloads":                 allowed,
		"output: teas.csv":                      outside,
		"output: outside/old.csv":               outside,
		"output: data-2/teas.csv":               outside,
		"output: data/../teas.csv":              outside,
		"output: data/out/../teas.csv":          outside,
		"output: data/out/teas.csv":             outside,
		"output: data/link.csv":                 outside,
		"output: data/dangling/teas.csv":        outside,
		"output: data/days/{date}/teas.csv":     outside,
		"files: .":                              outside,
		"files: data/files":                     outside,
		"output: data/db.json":                  overwrites,
		"output: door/DB.json":                  overwrites,
		"output: data/alias.csv":                overwrites,
		"output: data/db.json-journal/teas.csv": overwrites,
		"files: data/db.json-writing":           overwrites,
		"output: data/logins/7.json":            overwrites,
		"output: data/logins/{run}.json":        overwrites,
		"output: data/unused.json":              overwrites,
		"output: data/missing.json":             overwrites,
		"output: data/shared.json":              overwrites,
		"output: data/profile.json":             overwrites,
	} {
		key, path, _ := strings.Cut(setting, ": ")
		if err := d.checkWrittenPath("teas", key, path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", setting, err, want)
		}
	}
	d.Login, d.DatabaseFile = "", ""
	_, err := d.CheckProfile("teas", teasURL+"output: data/teas.csv")
	if mistakes, _ := errors.AsType[profile.Mistakes](err); len(mistakes) != 1 || mistakes[0].Line != 2 || !strings.Contains(err.Error(), "this database has none") {
		t.Errorf("with PostgreSQL: %v", err)
	}
}

func TestAFolderThatCannotBeWrittenSaysWhy(t *testing.T) {
	d := editable(t, "profiles/teas.yaml", teasURL)
	longAgo := time.Unix(1e9, 0)
	must(t, os.Chtimes("profiles", longAgo, longAgo))
	must(t, d.SaveRefusal())
	if info, _ := os.Stat("profiles"); !info.ModTime().Equal(longAgo) {
		t.Error("asking has written to the folder")
	}
	refuses := func(site, reason string) {
		t.Helper()
		if _, err := d.SaveProfile(t.Context(), site, teasURL+"card: li", AnyVersion); !errors.Is(err, ErrReadOnly) || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %s", err, reason)
		}
	}
	must(t, os.Chmod("profiles/teas.yaml", 0o400))
	refuses("teas", "teas.yaml is marked as read-only")
	must(t, os.RemoveAll("profiles"))
	refuses("teas", "the folder profiles is gone")
	refuses("mugs", "the folder profiles is gone")
	if err := d.SaveRefusal(); !errors.Is(err, ErrReadOnly) {
		t.Errorf("without a folder: %v", err)
	}
	d.Edit = false
	refuses("mugs", "start serve with --edit")
}

func TestANewOutputIsNoOtherSites(t *testing.T) {
	d := editable(t, "door", "-> data", "profiles/teas.yaml", teasURL+"output: data/teas.csv", "profiles/mugs.yaml", teasURL+"output: data/mugs.csv",
		"profiles/daily.yaml", teasURL+"output: data/day-{date}.csv", "profiles/runs.yaml", teasURL+"output: data/run-{run}.csv")
	for output, want := range map[string]string{
		"./data/teas.csv":         "<nil>",
		"data/mugs.json":          "<nil>",
		"data/run-{run}.csv":      "<nil>",
		"data/mugs.csv":           "the site mugs writes to this file too",
		"door/Mugs.csv":           "the site mugs writes",
		"data/day-{date}.csv":     "the site daily writes",
		"data/day-2031-01-01.csv": "the site daily writes",
		"pots.csv":                "write output: data/pots.csv",
	} {
		if _, err := d.CheckProfile("teas", teasURL+"output: "+output); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", output, err, want)
		}
	}
}

func TestASiteWithMistakesCanBePaused(t *testing.T) {
	const scheduled = teasURL + "schedule: '@daily'\n"
	for broken, want := range map[string]string{
		scheduled + "colour: red\n":                   scheduled + "colour: red\npaused: true\n",
		scheduled + "auth: gone.json\n":               scheduled + "auth: gone.json\npaused: true\n",
		scheduled + "paused: no # why\ncard: ${NO_X}": scheduled + "paused: true # why\ncard: ${NO_X}",
		scheduled + "paused: false\ncard: [li":        scheduled + "card: [li\npaused: true\n",
		"card: 'li\r\n":                               "card: 'li\r\npaused: true\r\n",
		`{"colour": "red"}`:                           `{"colour": "red", paused: true}`,
	} {
		d := editable(t, "profiles/teas.yaml", scheduled)
		must(t, os.WriteFile("profiles/teas.yaml", []byte(broken), 0o600))
		must(t, errors.Join(d.SetPaused("teas", true), d.SetPaused("teas", true)))
		if site, loaded := d.Profile("teas"); !loaded || site.IsScheduled() || contentOf("profiles/teas.yaml") != want {
			t.Errorf("%q: paused is %t, and the file is %q", broken, site.Paused, contentOf("profiles/teas.yaml"))
		}
		if err := d.SetPaused("teas", false); !errors.Is(err, ErrConflict) {
			t.Errorf("%q: resuming gave %v", broken, err)
		}
		_, err := d.SaveProfile(t.Context(), "teas", scheduled, AnyVersion)
		if site, _ := d.Profile("teas"); err != nil || !site.IsScheduled() {
			t.Errorf("%q: it is still paused once mended (%v)", broken, err)
		}
	}
}
