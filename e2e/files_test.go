package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/run/report"
)

const photoFields = `mode: http
card: li
key: name
fields:
  name: h2
  photo: {css: img, type: file}
`

func picture(name string) string { return "\x89PNG\r\n\x1a\n" + strings.Repeat(name, 1000) }

// gallery serves a list with a card for each address. The picture at /img/NAME is picture(NAME).
func gallery(t *testing.T, addresses ...string) *shop {
	s, cards := newShop(t), ""
	for i, address := range addresses {
		cards += fmt.Sprintf(`<li><h2><a href="/work/%d">Work %d</a></h2><img src="%s"></li>`, i, i, address)
	}
	s.serve("/list", "text/html", "<html><body><ul>"+cards+"</ul></body></html>")
	s.HandleFunc("/img/{name}", func(w http.ResponseWriter, r *http.Request) { write(w, "image/png", picture(r.PathValue("name"))) })
	return s
}

// hasPictures checks the files that a column points to. "" stands for a row with no path.
func (c *command) hasPictures(column string, names ...string) *command {
	c.Helper()
	paths := c.column(column)
	if !slices.EqualFunc(paths, names, func(path, name string) bool {
		return path == "" && name == "" || filepath.Ext(path) == ".png" && c.read(path) == picture(name)
	}) {
		c.Errorf("%s has %q, want the pictures %q:\n%s", column, paths, names, &c.stderr)
	}
	return c
}

// downloads checks the report's counts of files, and that no record has changed.
func (c *command) downloads(downloaded, missing int) *command {
	c.Helper()
	if r := c.report(); r.Files == nil || *r.Files != (report.Files{Downloaded: downloaded, Missing: missing}) || r.Changed != 0 {
		c.Errorf("got %+v and %d changed records, want %d downloaded and %d missing:\n%s", r.Files, r.Changed, downloaded, missing, &c.stderr)
	}
	return c
}

func (u *user) inFolder(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(u.folder, pattern))
	return paths
}

func TestAFileIsDownloadedOnceAndItsPathIsNoChange(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), gallery(t, "/img/a", "/img/b.exe", "/img/a#top")
	asked := func(want string) {
		t.Helper()
		if got := fmt.Sprint(s.asked("/img/")); got != want {
			t.Errorf("asked for %s, want %s", got, want)
		}
	}
	if got := u.drain(0, u.profile(s, photoFields)).says("name a folder with --files").column("photo"); got[0] != s.url+"/img/a" {
		t.Errorf("with no folder, the photos are %q", got)
	}
	u.drain(0, "shop.yaml", "--files", "dry", "--dry-run").says("downloads no files")
	asked("[]")
	paths := u.drain(0, "shop.yaml", "--files", "out").downloads(2, 0).hasPictures("photo", "a", "b.exe", "a").column("photo")
	asked("[/img/a /img/b.exe]")
	u.drain(0, "shop.yaml").hasPictures("photo", "a", "b.exe", "a")
	u.run(0, "reprocess", "shop.yaml", "--files", "out")
	u.run(0, "export", "shop").hasPictures("photo", "a", "b.exe", "a")
	if err := os.Remove(filepath.Join(u.folder, paths[1])); err != nil {
		t.Fatal(err)
	}
	u.drain(0, u.profile(s, photoFields+"files: out")).downloads(1, 0).hasPictures("photo", "a", "b.exe", "a")
	asked("[/img/b.exe]")
	u.drain(0, "shop.yaml", "--files", "elsewhere").downloads(2, 0)

	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/list" {
			write(w, "text/html", `<ul><li><h2>Work 0</h2><img src="/img/c"></li><li><h2>Work 1</h2><img src="/img/b.exe"></li></ul>`)
		}
		return r.URL.Path == "/list"
	})
	if r := u.drain(0, u.profile(s, photoFields+"files: out\ntrack: photo")).hasPictures("photo", "c", "b.exe").report(); r.Changed != 1 {
		t.Errorf("another picture has changed %d records", r.Changed)
	}
}

func TestAFileThatFailsIsReportedAndTriedAgain(t *testing.T) {
	t.Parallel()
	names := []string{"gone", "login.pdf", "message.pdf", "empty", "endless", "part", "cut", "fine"}
	var addresses []string
	for _, name := range names {
		addresses = append(addresses, "/img/"+name)
	}
	u, s := newUser(t), gallery(t, addresses...)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		switch strings.TrimPrefix(r.URL.Path, "/img/") {
		case "gone":
			http.NotFound(w, r)
		case "login.pdf":
			write(w, "application/pdf", `<!DOCTYPE html><input type="password">`)
		case "message.pdf":
			write(w, "application/json", `{"error": "log in"}`)
		case "empty":
		case "endless":
			w.Header().Set("Content-Encoding", "gzip")
			compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			for zeros, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = compressor.Write(zeros)
			}
		case "part":
			w.WriteHeader(http.StatusPartialContent)
			_, _ = io.WriteString(w, picture("p"))
		case "cut":
			w.Header().Set("Content-Length", "99999")
			_, _ = io.WriteString(w, picture("c"))
		default:
			return false
		}
		return true
	})
	u.drain(3, u.profile(s, photoFields+"files: out")).concludes("incomplete", "refused").downloads(1, 7).
		hasPictures("photo", "", "", "", "", "", "", "", "fine").
		says("login.pdf answered with a web page", "message.pdf answered with a message", "endless is larger than 64 MiB", "cut is cut off")
	if left := u.inFolder("out/*/*"); len(left) != 1 {
		t.Errorf("the folder has %q", left)
	}
	s.misbehave(nil)
	u.drain(0, "shop.yaml").downloads(7, 0).hasPictures("photo", names...)
}

func TestAFileThatIsNotThereIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), gallery(t, "/img/a", "/lost.png", "/removed.png")
	s.HandleFunc("/lost.png", http.NotFound)
	s.HandleFunc("/removed.png", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	u.drain(0, u.profile(s, photoFields+"files: out")).downloads(1, 2).hasPictures("photo", "a", "", "").
		says("not to be had", "/lost.png", "/removed.png")
	u.run(0, "reprocess", "shop.yaml").says("/lost.png")
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/lost.png" {
			write(w, "image/png", picture("back"))
		}
		return r.URL.Path == "/lost.png"
	})
	u.drain(0, "shop.yaml").downloads(1, 1).hasPictures("photo", "a", "back", "")
}

func TestAPublicListGetsNoFileFromAPrivateAddress(t *testing.T) {
	t.Parallel()
	inside := gallery(t)
	u, s := newUser(t), gallery(t, "/img/a", inside.url+"/img/secret", "/moved")
	s.Handle("/moved", http.RedirectHandler(inside.url+"/img/secret", http.StatusFound))
	// The shop is the proxy, and answers for the public address itself, so no packet leaves loopback.
	u.write("shop.yaml", "url: http://203.0.113.7/list\nfiles: out\n"+photoFields)
	u.drain(0, "shop.yaml", "--proxy", s.url).downloads(1, 2).hasPictures("photo", "a", "", "").says("which is private")
	if asked := slices.Concat(inside.asked(""), s.asked("secret")); len(asked) > 0 {
		t.Errorf("asked for %q", asked)
	}
}

func TestDownloadsAreResumedAfterAKill(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), gallery(t, "/img/a", "/img/b", "/img/c")
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/img/b" {
			_, _ = io.WriteString(w, picture("half"))
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		return r.URL.Path == "/img/b"
	})
	killed := u.startDrain(u.profile(s, photoFields+"files: out"))
	eventually(t, "the second file is begun", func() bool { return len(u.inFolder("out/*/*")) == 2 && len(u.inFolder("out/*/*.png")) == 1 })
	_ = killed.Process.Kill()
	killed.ends(-1)
	s.misbehave(nil)
	s.asked("")
	u.drain(0, "shop.yaml").downloads(3, 0).hasPictures("photo", "a", "b", "c")
	if asked, left := fmt.Sprint(s.asked("")), u.inFolder("out/*/*"); asked != "[/robots.txt /img/b /img/c]" || len(left) != 3 {
		t.Errorf("asked for %s, and the folder has %q", asked, left)
	}
}

func TestAnotherOriginGetsNoLoginAndHasItsOwnRobotsTxt(t *testing.T) {
	t.Parallel()
	other := gallery(t)
	other.serve("/robots.txt", "text/plain", "User-agent: *\nDisallow: /img/private")
	other.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if got := r.Header.Get("Cookie") + r.Header.Get("X-Key"); got != "" {
			t.Errorf("%s of the other origin got %s", r.URL, got)
		}
		return false
	})
	u, s := newUser(t), gallery(t, "/img/a", other.url+"/img/b", "/moved", other.url+"/img/private")
	s.Handle("/moved", http.RedirectHandler(other.url+"/img/c", http.StatusFound))
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		return r.URL.Path == "/img/a" && r.Header.Get("Cookie")+r.Header.Get("X-Key") != "sid=onetwo"
	})
	u.drain(0, u.profile(s, photoFields+"files: out\nheaders: {Cookie: sid=one, X-Key: two}")).says("robots.txt forbids").
		hasPictures("photo", "a", "b", "c", "")
}

func TestADeletedFileIsFetchedWithoutItsDetailPage(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), gallery(t, "/img/a", "/img/b")
	s.HandleFunc("/work/{id}", func(w http.ResponseWriter, r *http.Request) {
		write(w, "application/json", `{"scans": ["/img/front`+r.PathValue("id")+`", "/img/back"]}`)
	})
	u.profile(s, photoFields+`  link: {css: a, type: url}
detail:
  follow: link
  refresh: new
  fields:
    scans: {json: $.scans, type: file, all: true}
files: out`)
	for range 2 {
		s.asked("")
		u.drain(0, "shop.yaml").downloads(5, 0).hasPictures("scans.0", "front0", "front1").hasPictures("scans.1", "back", "back")
		if err := os.RemoveAll(filepath.Join(u.folder, "out")); err != nil {
			t.Fatal(err)
		}
	}
	if pages := s.asked("/work/"); len(pages) > 0 {
		t.Errorf("the second run asked for %q", pages)
	}
}
