package filestore_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/filestore"
)

func TestOnlyRasterImagesInTheFolderAreOpened(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "a.png")
	path, link := filepath.Join(dir, "a.png"), filepath.Join(dir, "link.png")
	typeOf := func(path string) string {
		picture, err := filestore.OpenPicture(dir, path)
		if err == nil {
			err = picture.Close()
		}
		if err != nil && !errors.Is(err, filestore.ErrNoPicture) {
			t.Fatal(err)
		}
		return picture.MediaType
	}
	for content, want := range map[string]string{
		png: "image/png", "\xff\xd8\xff\xe0": "image/jpeg", "GIF89a": "image/gif", "RIFF\x00\x00\x00\x00WEBPVP8 ": "image/webp",
		"\x00\x00\x00\x14ftypmif1\x00\x00\x00\x00avif": "image/avif", "\x00\x00\x00\x10ftypheic\x00\x00\x00\x00avif": "",
		`<svg xmlns="http://www.w3.org/2000/svg"/>`: "", "<html>": "", "%PDF-1.7": "", "BM": "", "": "",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := typeOf(path); got != want {
			t.Errorf("%q is opened as %q, want %q", content, got, want)
		}
	}
	if err := errors.Join(os.WriteFile(path, []byte(png), 0o600), os.WriteFile(outside, []byte(png), 0o600), os.Symlink(outside, link)); err != nil {
		t.Fatal(err)
	}
	upAndOut := dir + "/../" + filepath.Base(filepath.Dir(outside)) + "/a.png"
	for _, refused := range []string{outside, upAndOut, link, dir, dir + "/..", dir + "/missing.png", dir + "/a\x00.png", "a.png", ""} {
		if typeOf(refused) != "" {
			t.Errorf("%q was opened", refused)
		}
	}
}
