package daemon

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheFolderFollowsItsFiles(t *testing.T) {
	path := t.TempDir()
	f, err := openFolder(path, "", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	// An empty text removes the file. A site is name=file, its delay if it is loaded, and ! if it has a problem.
	for _, step := range []struct {
		what, file, text string
		looks            int
		want             string
	}{
		{"a file may be half written", "b.yaml", "delay: 1s", 1, ""},
		{"it has stayed the same", "notes.txt", "x", 1, "b=b.yaml 1s"},
		{"a mistake spares the last good version", "b.yaml", "delay: 2", 2, "b=b.yaml 1s!"},
		{"it is mended", "b.yaml", "delay: 30s", 2, "b=b.yaml 30s"},
		{"a name is not taken over", "a.yml", "name: b\ndelay: 4s", 7, "a=a.yml! b=b.yaml 30s"},
		{"an editor takes a file away", "b.yaml", "", 1, "a=a.yml! b=b.yaml 30s"},
		{"the name is free", ".b.yaml", "delay: 9s", 1, "b=a.yml 4s"},
		{"a site is renamed", "a.yml", "name: cc\ndelay: 4s", 2, "cc=a.yml 4s"},
		{"a bad file does not hide a site", "cc.yaml", "delay: 2", 2, "cc=a.yml 4s cc.yaml=cc.yaml!"},
		{"a bad file keeps the name that it gives", "cc.yaml", "name: teas\ndelay: 2", 2, "cc=a.yml 4s teas=cc.yaml!"},
		{"so does one that is no YAML", "cc.yaml", "card: 'li\nname: \"green teas\" # ours\n\t[", 2, "cc=a.yml 4s green teas=cc.yaml!"},
		{"the typo is in that key", "cc.yaml", "nmae: mugs", 2, "cc=a.yml 4s mugs=cc.yaml!"},
		{"a field's name is not the site's", "cc.yaml", "fields:\n  name: h2\ndelay: 2", 2, "cc=a.yml 4s cc.yaml=cc.yaml!"},
	} {
		if err = os.Remove(filepath.Join(path, step.file)); step.text != "" {
			err = os.WriteFile(filepath.Join(path, step.file), []byte("url: https://shop.example\n"+step.text), 0o600)
		}
		for i := 0; i < step.looks && err == nil; i++ {
			err = f.scan(t.Context())
		}
		var got []string
		for _, site := range f.sites() {
			text := site.Name + "=" + site.file
			if site.loaded {
				text += fmt.Sprintf(" %ds", *site.Delay/1e9)
			}
			got = append(got, text+strings.Repeat("!", min(len(site.problem), 1)))
		}
		if err != nil || strings.Join(got, " ") != step.want {
			t.Fatalf("%s: got %s, want %s (%v)", step.what, got, step.want, err)
		}
	}
}
