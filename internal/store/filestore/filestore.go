// Package filestore keeps the files that a site's records point to. Start with [Open].
//
// A file is named by a hash of its address, so the folder itself tells what has been downloaded, and no table can
// disagree with it. A site decides nothing of a path but which of a few harmless extensions it has; see [Extension].
package filestore

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

var unfitForPath = regexp.MustCompile(`^\.|[^\pL\pN._-]`)

// Dir returns the folder of a site's files, given the folder that the user has named for all sites.
func Dir(root, site string) string {
	return filepath.Join(root, unfitForPath.ReplaceAllString(site, "-"))
}

// Folder holds one site's files. It is safe for concurrent use.
type Folder struct {
	// Mask is for the addresses, which are given with their credentials masked. It may be left empty.
	Mask secret.Mask

	dir, site string

	mu         sync.Mutex
	extensions map[string]string // of each file, by the rest of its name
}

// Open creates a site's folder if need be, and notes which files are in it.
func Open(root, site string) (*Folder, error) {
	f := &Folder{dir: Dir(root, site), site: site, extensions: map[string]string{}}
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); entry.Type().IsRegular() {
			f.extensions[strings.TrimSuffix(entry.Name(), extension)] = extension
		}
	}
	return f, err
}

// stem returns a file's name without its extension. Users' folders hold these names, so they must not change.
// The site is part of the hash, because two sites' names may give the same folder, and their logins different files.
func (f *Folder) stem(address string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(f.site+"\n"+address)))
}

// Path returns where the file from an address lies, or "" if it is not in the folder.
func (f *Folder) Path(address string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	// The first release named a file by its address with the credentials in it.
	for _, stem := range []string{f.stem(address), f.stem(f.Mask.Reveal(address))} {
		if extension, exists := f.extensions[stem]; exists {
			return filepath.Join(f.dir, stem+extension)
		}
	}
	return ""
}

// Save writes the file from an address. The file gets its name only once it is whole and on the disk.
func (f *Folder) Save(address, extension string, content io.Reader) error {
	stem := f.stem(address)
	err := export.WriteFile(filepath.Join(f.dir, stem+extension), func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.extensions[stem] = extension
	}
	return err
}

// RemoveUnfinished deletes what a killed process was saving. Only the holder of the site's run may call it.
func (f *Folder) RemoveUnfinished() error { return export.RemoveUnfinished(f.dir) }
