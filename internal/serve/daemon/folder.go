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
	"sync/atomic"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// A site is a file in the folder: its last good profile, and what is wrong with it now.
type site struct {
	profile.Profile // only with a name, unless it is loaded
	loaded          bool
	lists           int       // which takes long to count, if they are many
	since           time.Time // it has been loaded, in one version or another
	file, problem   string
	scrubber        *secret.Scrubber
}

// A folder is the profiles. It is polled: events are not sent for network and virtual file systems, and tell little
// when a link to a folder is swapped.
type folder struct {
	path, timezone string
	log            *slog.Logger
	files          map[string]*file
	looks          int
	byName         atomic.Pointer[map[string]site]
}

type file struct {
	seen, read fs.FileInfo // at the last look, and when it was last read
	latest     profile.Profile
	mistakes   error
	fresh      bool // latest has not become the site yet
	site       site
}

func openFolder(path, timezone string, log *slog.Logger) (*folder, error) {
	f := &folder{path: path, timezone: timezone, log: log, files: map[string]*file{}}
	return f, hint.Wrap(f.look(context.Background()), "give --profiles a folder with a .yaml file for each site")
}

// look brings the sites up to date. If the folder cannot be read, they stay as they are.
func (f *folder) look(context.Context) error {
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	present := map[string]*file{}
	for _, entry := range entries {
		name := entry.Name()
		if extension := strings.ToLower(filepath.Ext(name)); strings.HasPrefix(name, ".") || extension != ".yaml" && extension != ".yml" {
			continue
		}
		info, _ := os.Stat(filepath.Join(f.path, name))
		if info != nil && !info.Mode().IsRegular() {
			continue
		}
		present[name] = cmp.Or(f.files[name], &file{})
		f.refresh(name, present[name], info)
	}
	for name, gone := range f.files {
		// An editor may take a file away for a moment while it saves it.
		if _, stays := present[name]; !stays && gone.seen != nil {
			gone.seen = nil
			present[name] = gone
		} else if !stays && gone.site.file != "" {
			f.log.Info("profile removed", "site", gone.site.Name, "file", name)
		}
	}
	f.files = present
	f.looks++
	f.name()
	return nil
}

// refresh reads a file that has changed, once it has been the same at two looks: half a profile may be a valid one.
func (f *folder) refresh(name string, file *file, now fs.FileInfo) {
	const retryEvery = 5 // looks; what was wrong may be another file, such as a login
	settled := f.looks == 0 || same(file.seen, now)
	stale := now == nil || !same(file.read, now) || file.mistakes != nil && f.looks%retryEvery == 0
	file.seen = now
	if !settled || !stale {
		return
	}
	file.read, file.fresh = now, true
	file.latest, file.mistakes = profile.Load(filepath.Join(f.path, name))
	if now == nil && file.mistakes != nil {
		file.mistakes = errors.New(name + " cannot be opened; if it is a link, check where it leads")
	}
	file.latest.Timezone = cmp.Or(file.latest.Timezone, f.timezone)
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// name gives each file its site. Of two that want one name, the one that has had it keeps it.
func (f *folder) name() {
	sites := map[string]site{}
	names := slices.Sorted(maps.Keys(f.files))
	for _, name := range names {
		if had := f.files[name].site; had.loaded {
			sites[had.Name] = site{file: name}
		}
	}
	for _, name := range names {
		file := f.files[name]
		was, mistakes := file.site, file.mistakes
		if other, taken := sites[file.latest.Name]; mistakes == nil && taken && other.file != name {
			mistakes = fmt.Errorf("%s: %s has the name %s too; give each profile a name of its own", name, other.file, file.latest.Name)
		}
		switch {
		case mistakes != nil:
			file.site.file = name
			file.site.problem = strings.ReplaceAll(profile.Public(mistakes), filepath.Join(f.path, name), name)
			if file.site.problem != was.problem {
				f.log.Error("profile has mistakes", "site", was.Name, "file", name, "error", file.site.problem, "last_good_version_kept", was.loaded)
			}
		case file.fresh:
			file.fresh = false
			delete(sites, was.Name)
			file.site = site{Profile: file.latest, loaded: true, since: cmp.Or(was.since, time.Now()), file: name,
				lists: len(file.latest.Lists()), scrubber: file.latest.Scrubber()}
			f.log.Info("profile loaded", "site", file.site.Name, "file", name)
		}
		if file.site.loaded {
			sites[file.site.Name] = file.site
		}
	}
	for _, name := range names {
		if bad := f.files[name].site; !bad.loaded && bad.problem != "" {
			bad.scrubber = new(secret.Scrubber)
			bad.Name = strings.TrimSuffix(name, filepath.Ext(name))
			if _, taken := sites[bad.Name]; taken {
				bad.Name = name
			}
			bad.Name = strings.ToValidUTF8(bad.Name, "\ufffd")
			sites[bad.Name] = bad
		}
	}
	f.byName.Store(&sites)
}

// sites returns them all, by name.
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
