package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// A site is what the daemon knows of one profile file: its last valid version, and what is wrong with the current one.
type site struct {
	profile.Profile           // only Name is set unless loaded is true
	loaded          bool      // some version of the file has been valid
	loadedAt        time.Time // when the first valid version was loaded
	listCount       int       // cached, because counting many lists is slow
	file, problem   string
	scrubber        *secret.Scrubber
}

// checkLoaded returns an [ErrConflict] for a site that has no profile to go by.
func (s site) checkLoaded() error {
	if !s.loaded {
		return fmt.Errorf("%w: the profile has mistakes: %s", ErrConflict, s.problem)
	}
	return nil
}

// A folder tracks a directory of profiles. It polls, because network and virtual file systems send no change events,
// and events say little when a symbolic link to a directory is swapped.
type folder struct {
	path, timezone string
	log            *slog.Logger
	byName         atomic.Pointer[map[string]site]

	mu    sync.Mutex // held for a whole scan or edit
	files map[string]*profileFile
	scans int
}

type profileFile struct {
	lastSeen fs.FileInfo     // at the latest scan
	lastRead fs.FileInfo     // when the file was last loaded
	latest   profile.Profile // only Name and Paused are set if there is a loadErr
	loadErr  error
	pending  bool // latest has been loaded, but has not yet replaced site
	site     site
}

func openFolder(path, timezone string, log *slog.Logger) (*folder, error) {
	f := &folder{path: path, timezone: timezone, log: log, files: map[string]*profileFile{}}
	return f, hint.Wrap(f.scan(context.Background()), "give --profiles a folder with a .yaml file for each site")
}

// scan brings the sites up to date with the files. If the directory cannot be read, the sites stay as they are.
func (f *folder) scan(context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	present := map[string]*profileFile{}
	for _, entry := range entries {
		name := entry.Name()
		if !isProfileName(name) {
			continue
		}
		info, _ := os.Stat(filepath.Join(f.path, name))
		if info != nil && !info.Mode().IsRegular() {
			continue
		}
		present[name] = cmp.Or(f.files[name], &profileFile{})
		f.refresh(name, present[name], info)
	}
	for name, file := range f.files {
		switch {
		case present[name] != nil:
		case file.lastSeen != nil: // an editor may remove a file for a moment while saving it, so wait for one more scan
			file.lastSeen = nil
			present[name] = file
		case file.site.file != "":
			f.log.Info("profile removed", "site", cmp.Or(file.site.Name, file.latest.Name), "file", name)
		}
	}
	f.files = present
	f.scans++
	f.assignSites()
	return nil
}

func isProfileName(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return !strings.HasPrefix(name, ".") && (extension == ".yaml" || extension == ".yml")
}

// refresh reloads a file that has changed. It waits until two scans have seen the same file, because a half-written
// profile may still be valid. info is nil if the file cannot be opened.
func (f *folder) refresh(name string, file *profileFile, info fs.FileInfo) {
	const scansPerRetry = 5 // an invalid profile is retried, as the fault may be in another file, such as its login
	settled := f.scans == 0 || sameFile(file.lastSeen, info)
	retryIsDue := file.loadErr != nil && f.scans%scansPerRetry == 0
	stale := info == nil || !sameFile(file.lastRead, info) || retryIsDue
	file.lastSeen = info
	if !settled || !stale {
		return
	}
	file.lastRead, file.pending = info, true
	file.latest, file.loadErr = profile.Load(filepath.Join(f.path, name))
	if info == nil && file.loadErr != nil {
		file.loadErr = errors.New(name + " cannot be opened; if it is a link, check where it leads")
	}
	if file.loadErr != nil {
		file.latest.Name = profile.IntendedName(filepath.Join(f.path, name))
		file.latest.Paused = profile.IntendsPause(filepath.Join(f.path, name))
	}
	file.latest.Timezone = cmp.Or(file.latest.Timezone, f.timezone)
}

func sameFile(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// assignSites rebuilds the map of sites from the files. If two files claim one name, the file that already has it keeps
// it.
func (f *folder) assignSites() {
	sites := map[string]site{}
	names := slices.Sorted(maps.Keys(f.files))
	for _, name := range names {
		if current := f.files[name].site; current.loaded {
			sites[current.Name] = site{file: name} // reserves the name
		}
	}
	for _, name := range names {
		file := f.files[name]
		previous, mistakes := file.site, file.loadErr
		if other, taken := sites[file.latest.Name]; mistakes == nil && taken && other.file != name {
			mistakes = fmt.Errorf("%s: %s has the name %s too; give each profile a name of its own", name, other.file, file.latest.Name)
		}
		switch {
		case mistakes != nil:
			file.site.file = name
			file.site.Paused = file.site.Paused || file.latest.Paused // a mistake must not resume a site
			file.site.problem = strings.ReplaceAll(profile.Public(mistakes), filepath.Join(f.path, name), name)
			if file.site.problem != previous.problem {
				f.log.Error("profile has mistakes", "site", cmp.Or(previous.Name, file.latest.Name), "file", name, "error", file.site.problem, "last_good_version_kept", previous.loaded)
			}
		case file.pending:
			file.pending = false
			delete(sites, previous.Name)
			file.site = site{Profile: file.latest, loaded: true, loadedAt: cmp.Or(previous.loadedAt, time.Now()), file: name,
				listCount: len(file.latest.Lists()), scrubber: file.latest.Scrubber()}
			f.log.Info("profile loaded", "site", file.site.Name, "file", name)
		}
		if file.site.loaded {
			sites[file.site.Name] = file.site
		}
	}
	for _, name := range names {
		// A file that has never been valid is listed too, so that its mistakes and its site's stored records can be shown.
		if bad := f.files[name].site; !bad.loaded && bad.problem != "" {
			bad.scrubber = new(secret.Scrubber)
			for _, candidate := range []string{f.files[name].latest.Name, strings.TrimSuffix(name, filepath.Ext(name)), name} {
				bad.Name = strings.ToValidUTF8(candidate, "\ufffd")
				if _, taken := sites[bad.Name]; !taken {
					break
				}
			}
			sites[bad.Name] = bad
		}
	}
	f.byName.Store(&sites)
}

// sites returns all sites, sorted by name.
func (f *folder) sites() []site {
	return slices.SortedFunc(maps.Values(*f.byName.Load()), func(a, b site) int { return strings.Compare(a.Name, b.Name) })
}

func (f *folder) site(name string) (site, error) {
	found, exists := (*f.byName.Load())[name]
	if !exists {
		return found, fmt.Errorf("%w site %s", ErrNotFound, name)
	}
	return found, nil
}

func (f *folder) size() int { return len(*f.byName.Load()) }
