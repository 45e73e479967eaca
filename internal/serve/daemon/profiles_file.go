package daemon

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

// The methods in this file read and write single profiles between two scans. Their caller holds the folder's lock.

// locate finds a site's file and reads it. It also finds a file of the site's name that no scan has loaded yet.
func (f *folder) locate(name string) (storedFile, error) {
	stored := storedFile{site: name}
	if known, err := f.site(name); err == nil {
		stored.file = known.file
		stored.lacksName = !known.loaded && f.files[known.file].latest.Name != name
	} else if checkName(name) == nil {
		for _, file := range []string{name + ".yaml", name + ".yml"} {
			if f.isUnscanned(file) && profile.IntendedName(filepath.Join(f.path, file)) == name {
				stored.file = file
			}
		}
	}
	if stored.file == "" {
		return stored, nil
	}
	return f.read(stored)
}

func (f *folder) isUnscanned(file string) bool {
	for listed, known := range f.files {
		if strings.EqualFold(listed, file) && known.site.file != "" { // the file system may ignore case
			return false
		}
	}
	info, err := os.Stat(filepath.Join(f.path, file))
	return err == nil && info.Mode().IsRegular()
}

// read fills in a file's content. A link that leads nowhere counts as an empty file, so that it can be removed.
func (f *folder) read(stored storedFile) (storedFile, error) {
	path := filepath.Join(f.path, stored.file)
	_, err := os.Lstat(path)
	stored.exists, stored.content = err == nil, nil
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return stored, nil
	} else if err == nil {
		defer func() { _ = file.Close() }()
		stored.content, err = io.ReadAll(io.LimitReader(file, profile.MaxFileSize+1))
	}
	if err != nil {
		return stored, fmt.Errorf("%w: %w", ErrReadOnly, err)
	} else if len(stored.content) > profile.MaxFileSize {
		return stored, fmt.Errorf("%w: %s is larger than a profile may be", ErrReadOnly, stored.file)
	}
	return stored, nil
}

// maxNewName leaves room for the extension in the 255 bytes of a file's name.
const maxNewName = 200

// checkName accepts the names that can be a file's on Linux, macOS and Windows, since a folder may be shared among them.
func checkName(name string) error {
	const reserved = `/\:*?"<>|`
	var rule string
	switch {
	case strings.TrimSpace(name) == "":
		rule = "it is empty"
	case name != strings.TrimSpace(name):
		rule = "it starts or ends with a space"
	case strings.HasPrefix(name, "."):
		rule = "it starts with a dot"
	case strings.ContainsAny(name, reserved):
		rule = "it becomes a file's name, which cannot have any of " + reserved
	case !utf8.ValidString(name) || strings.ContainsFunc(name, isInvisible):
		rule = "it has an invisible character"
	case len(name) > maxNewName:
		rule = fmt.Sprintf("it is longer than %d bytes", maxNewName)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrBadName, rule)
}

func isInvisible(c rune) bool { return !unicode.IsGraphic(c) && !unicode.Is(unicode.Join_Control, c) }

// fileForNewSite returns the file for a site that is added. Names that differ only in case count as the same, as they
// do on some file systems.
func (f *folder) fileForNewSite(name string) (string, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	for _, other := range f.sites() {
		if strings.EqualFold(other.Name, name) {
			return "", fmt.Errorf("%w: there is a site %s already; choose another name", ErrConflict, other.Name)
		}
	}
	entries, err := os.ReadDir(f.path)
	for _, entry := range entries {
		if file := entry.Name(); strings.EqualFold(file, name+".yaml") || strings.EqualFold(file, name+".yml") {
			return "", fmt.Errorf("%w: the folder has a file %s already, which is not this site's; choose another name", ErrConflict, file)
		}
	}
	return name + ".yaml", f.explainWrite(err)
}

// write replaces a file atomically, unless it has changed since it was read, and loads it. A link is written through.
func (f *folder) write(stored storedFile, content []byte) error {
	path := filepath.Join(f.path, stored.file)
	const writeBits = 0o222
	if info, err := os.Stat(path); err == nil && info.Mode()&writeBits == 0 { // a rename would replace it all the same
		return fmt.Errorf("%w: the file %s is marked as read-only", ErrReadOnly, stored.file)
	}
	isUnchanged := func() error {
		current, err := f.read(stored)
		return cmp.Or(err, current.checkVersion(stored.version()))
	}
	if !bytes.Equal(content, stored.content) {
		export.RemoveAbandoned(path)
		if err := export.WriteFileIf(path, content, isUnchanged); err != nil {
			return f.explainWrite(err)
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	file := cmp.Or(f.files[stored.file], &profileFile{})
	file.lastSeen, file.lastRead = info, nil // it is whole, so there is no need to wait until it has settled
	f.files[stored.file] = file
	f.refresh(stored.file, file, info)
	f.assignSites()
	return nil
}

// remove deletes a file and drops its site. Of a link, it deletes only the link.
func (f *folder) remove(file string) error {
	if err := os.Remove(filepath.Join(f.path, file)); err != nil {
		return f.explainWrite(err)
	}
	delete(f.files, file)
	f.assignSites()
	return nil
}

// explainWrite turns a failure of the file system into an error that a client may see. It returns other errors as they are.
func (f *folder) explainWrite(err error) error {
	errno, ok := errors.AsType[syscall.Errno](err)
	switch {
	case !ok || errors.Is(err, ErrReadOnly):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w: the folder %s is gone; create it again", ErrReadOnly, f.path)
	case errors.Is(err, fs.ErrPermission) || errno == syscall.EROFS:
		return fmt.Errorf("%w: the folder %s cannot be written to (%w); let user %d write to it, and in a container mount it without :ro",
			ErrReadOnly, f.path, errno, os.Getuid())
	}
	return fmt.Errorf("%w: writing to the folder %s failed: %w", ErrReadOnly, f.path, errno)
}
