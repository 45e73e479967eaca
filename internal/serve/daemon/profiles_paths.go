package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
)

// OutputFolder returns the folder in which an edited profile may have its output and files, or "" if there is none.
func (d *Daemon) OutputFolder() string {
	if d.DatabaseFile == "" {
		return ""
	}
	return filepath.Dir(d.DatabaseFile)
}

// checkWrittenPath judges a new value of the key output or files. The caller holds the folder's lock.
func (d *Daemon) checkWrittenPath(site, key, path string) error {
	if d.OutputFolder() == "" {
		return fmt.Errorf("a new %s must lie in the database's folder, and this database has none; set it in the file itself, on the server", key)
	}
	paths := []string{path}
	if key == "files" {
		paths = append(paths, filestore.Dir(path, site))
	}
	folder, _ := realPath(d.OutputFolder())
	outside := fmt.Errorf("%s must lie in the database's folder, and a path starts from the daemon's working folder; write %[1]s: %s",
		key, filepath.Join(d.OutputFolder(), suggestedName(key, path)))
	for _, path := range paths {
		// After a link, .. leads elsewhere than it seems to. That is harmless only at the start of a path.
		if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") && path != filepath.Clean(path) {
			return outside
		}
		targets, ok := possibleTargets(path)
		if !ok || slices.ContainsFunc(targets, func(target string) bool { return !isAtOrBelow(target, folder) }) {
			return outside
		}
		if slices.ContainsFunc(targets, isLogin) || d.hitsOwnFile(targets) {
			return fmt.Errorf("%s would overwrite the database, a profile or a login; choose another name", key)
		}
	}
	if other := d.otherWriterOf(path, site); key == "output" && other != "" {
		return fmt.Errorf("the site %s writes to this file too, and each would replace the other's records; choose another name", other)
	}
	return nil
}

// suggestedName returns a name within the database's folder for a path that lies outside.
func suggestedName(key, path string) string {
	if key == "files" {
		return "downloads"
	}
	return filepath.Base(path)
}

// otherWriterOf returns the name of another site whose output can be the same file, or "".
func (d *Daemon) otherWriterOf(output, site string) string {
	ours, _ := realPath(output)
	for _, other := range d.folder.sites() {
		differByRun := strings.Contains(output, "{run}") && strings.Contains(other.Output, "{run}") // no two sites share a run
		if other.Name == site || other.Output == "" || differByRun {
			continue
		}
		if theirs, _ := realPath(other.Output); canBecome(ours, theirs) || canBecome(theirs, ours) {
			return other.Name
		}
	}
	return ""
}

// isLogin also finds a login that no profile names at the moment.
func isLogin(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := login.Read(path)
	return err == nil
}

// hitsOwnFile reports whether any of the targets is, or would take the place of, a file that the daemon depends on.
func (d *Daemon) hitsOwnFile(targets []string) bool {
	realDatabase, _ := realPath(d.DatabaseFile)
	own := slices.Concat(database.Files(d.DatabaseFile), database.Files(realDatabase), []string{d.Login})
	for name, file := range d.folder.files {
		path := filepath.Join(d.Folder, name)
		own = append(own, path, file.site.Auth, file.latest.Auth)
		if file.loadErr != nil || file.lastRead == nil {
			own = append(own, profile.IntendedLogin(path))
		}
	}
	return slices.ContainsFunc(own, func(file string) bool {
		resolved, _ := realPath(file)
		return file != "" && slices.ContainsFunc(targets, func(target string) bool { return passesThrough(target, resolved) })
	})
}

// placeholder matches what [profile.Profile.OutputOf] replaces by digits and hyphens.
var placeholder = regexp.MustCompile(`\{(?:date|time|run)\}`)

// patternOf returns a regular expression for all that a path can become once its placeholders are filled in.
func patternOf(path string) string {
	parts := placeholder.Split(path, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return strings.Join(parts, `(?:[\d-]+|`+placeholder.String()+`)`)
}

// passesThrough reports whether a file can be the target, or one of the folders that would be created for it.
func passesThrough(target, file string) bool {
	for ; target != filepath.Dir(target); target = filepath.Dir(target) {
		if canBecome(target, file) {
			return true
		}
	}
	return false
}

// canBecome ignores case, as some file systems do.
func canBecome(path, file string) bool {
	if !placeholder.MatchString(path) {
		return strings.EqualFold(path, file)
	}
	matches, _ := regexp.MatchString(`(?i)^`+patternOf(path)+`$`, file) // the pattern is quoted
	return matches
}

// possibleTargets returns the real paths to which a path with placeholders can lead: itself, and every existing one that
// it can become. ok is false if one of them cannot be told.
func possibleTargets(path string) (targets []string, ok bool) {
	if !placeholder.MatchString(path) {
		target, ok := realPath(path)
		return []string{target}, ok
	}
	parents, ok := possibleTargets(filepath.Dir(path))
	for _, parent := range parents {
		names := []string{filepath.Base(path)}
		entries, _ := os.ReadDir(parent) // it may not exist yet
		for _, entry := range entries {
			if canBecome(names[0], entry.Name()) {
				names = append(names, entry.Name())
			}
		}
		for _, name := range names {
			target, resolved := realPath(filepath.Join(parent, name))
			targets, ok = append(targets, target), ok && resolved
		}
	}
	return targets, ok
}

// realPath returns an absolute path without links, of which the end need not exist. ok is false for a broken link.
func realPath(path string) (_ string, ok bool) {
	if !filepath.IsAbs(path) {
		workingDir, err := os.Getwd()
		if err != nil {
			return path, false
		}
		workingDir, _ = realPath(workingDir)
		path = filepath.Join(workingDir, path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved, true
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return path, false
	}
	parent, ok := realPath(filepath.Dir(filepath.Clean(path)))
	return filepath.Join(parent, filepath.Base(path)), ok
}

func isAtOrBelow(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
