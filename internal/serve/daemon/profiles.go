package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/queue"
)

// ProfileFile is a site's profile as it is on disk, valid or not.
type ProfileFile struct {
	Name    string // the site's
	File    string // the file's name in the folder
	Text    string // in UTF-8
	Version string // a hash of the file's bytes
}

// These stand in for a [ProfileFile.Version] as the base of a change.
const (
	NoVersion  = ""    // the site must not exist yet
	AnyVersion = "any" // the site is created or replaced
)

var (
	// ErrChanged is wrapped by the error for a file that is not at the version on which a change is based.
	ErrChanged = fmt.Errorf("%w", ErrConflict)
	// ErrBadName is wrapped by the error for a name that a new site cannot have.
	ErrBadName = errors.New("a site cannot have that name")
	// ErrReadOnly is wrapped by the error for a daemon, a folder or a file that does not allow editing.
	ErrReadOnly = errors.New("profiles cannot be changed from here")
)

// EditRefusal returns why this daemon allows no editing, or nil if it does.
func (d *Daemon) EditRefusal() error {
	switch {
	case d.Fleet:
		return fmt.Errorf("%w: this is one worker of a fleet, and the others would not learn of the change; change the profiles folder of every worker", ErrReadOnly)
	case !d.Edit:
		return fmt.Errorf("%w; start serve with --edit", ErrReadOnly)
	}
	return nil
}

// SaveRefusal is [Daemon.EditRefusal], and also asks whether the folder can be written to.
// Pages call it at every refresh, so it writes nothing.
func (d *Daemon) SaveRefusal() error {
	if err := d.EditRefusal(); err != nil {
		return err
	}
	return d.folder.explainWrite(checkWritable(d.Folder))
}

// ProfileFile reads a site's profile from the disk.
func (d *Daemon) ProfileFile(name string) (ProfileFile, error) {
	d.folder.mu.Lock()
	defer d.folder.mu.Unlock()
	stored, err := d.storedProfile(name)
	if err != nil {
		return ProfileFile{}, err
	}
	return stored.public()
}

// storedProfile is like [folder.locate], for a site that must exist and a daemon that must allow editing.
func (d *Daemon) storedProfile(name string) (storedFile, error) {
	if err := d.EditRefusal(); err != nil {
		return storedFile{}, err
	}
	stored, err := d.folder.locate(name)
	if err == nil && !stored.exists {
		err = fmt.Errorf("%w site %s", ErrNotFound, name)
	}
	return stored, err
}

// CheckNewName returns an error if a site of that name cannot be added.
func (d *Daemon) CheckNewName(name string) error {
	d.folder.mu.Lock()
	defer d.folder.mu.Unlock()
	_, err := d.target(name, NoVersion)
	return err
}

// CheckProfile returns the profile that [Daemon.SaveProfile] would save, and writes nothing. It is the only safe way
// to read a text that a client has sent. An error in the text is of type [profile.Mistakes].
func (d *Daemon) CheckProfile(name, text string) (profile.Profile, error) {
	d.folder.mu.Lock()
	defer d.folder.mu.Unlock()
	stored, err := d.target(name, AnyVersion)
	if err != nil {
		return profile.Profile{}, err
	}
	return d.parseEdit(stored, []byte(text))
}

// SaveProfile creates or replaces a site's profile, provided that its file is still at baseVersion. The site can be run
// as soon as it has returned.
func (d *Daemon) SaveProfile(_ context.Context, name, text, baseVersion string) (ProfileFile, error) {
	d.folder.mu.Lock()
	defer d.folder.mu.Unlock()
	stored, err := d.target(name, baseVersion)
	if err != nil {
		return ProfileFile{}, err
	}
	checked, err := d.parseEdit(stored, []byte(text))
	if err != nil {
		return ProfileFile{}, err
	}
	content, err := profile.EncodeLike(stored.content, text)
	if err == nil {
		err = d.folder.write(stored, content)
	}
	if err != nil {
		return ProfileFile{}, err
	}
	d.Log.Info("profile saved", "site", checked.Name, "file", stored.file)
	return storedFile{site: checked.Name, file: stored.file, content: content, exists: true}.public()
}

// target returns the file to which a site's profile is saved, if that is at baseVersion.
func (d *Daemon) target(name, baseVersion string) (storedFile, error) {
	if err := d.EditRefusal(); err != nil {
		return storedFile{}, err
	}
	stored, err := d.folder.locate(name)
	if err == nil {
		err = stored.checkVersion(baseVersion)
	}
	if err == nil && stored.file == "" {
		stored.file, err = d.folder.fileForNewSite(name)
	}
	return stored, err
}

func (d *Daemon) parseEdit(stored storedFile, text []byte) (profile.Profile, error) {
	guard := profile.Guard{Stored: stored.content, Site: stored.site, SharedLogin: d.Login != ""}
	guard.CheckPath = func(key, path string) error { return d.checkWrittenPath(stored.site, key, path) }
	if stored.lacksName {
		guard.Site = ""
	}
	checked, err := guard.Parse(filepath.Join(d.Folder, stored.file), text)
	if other, missing := d.folder.site(checked.Name); err == nil && missing == nil && other.file != stored.file {
		err = profile.Mistakes{{Text: fmt.Sprintf("%s has the name %s too; give each profile a name of its own", other.file, checked.Name)}}
	}
	return checked, err
}

// SetPaused pauses or resumes a site, by changing its profile. It takes no text from a client, and so needs no guard.
func (d *Daemon) SetPaused(name string, paused bool) error {
	d.folder.mu.Lock()
	defer d.folder.mu.Unlock()
	stored, err := d.storedProfile(name)
	if err != nil {
		return err
	}
	content, err := profile.WithPaused(filepath.Join(d.Folder, stored.file), stored.content, paused)
	if err != nil {
		return fmt.Errorf("%w: %s", ErrConflict, profile.Public(err))
	}
	if err := d.folder.write(stored, content); err != nil {
		return err
	}
	d.Log.Info("profile saved", "site", name, "file", stored.file, "paused", paused)
	return nil
}

// RemoveProfile deletes a site's profile, provided that its file is still at baseVersion. The site's records stay.
// An open run is cancelled: no page would show it any more, and it would be resumed if the name were used again.
func (d *Daemon) RemoveProfile(ctx context.Context, name, baseVersion string) error {
	d.folder.mu.Lock()
	defer d.folder.mu.Unlock()
	stored, err := d.storedProfile(name)
	if err != nil {
		return err
	}
	if err := stored.checkVersion(baseVersion); err != nil {
		return err
	}
	removed, _ := d.folder.site(name) // it may not have been scanned yet
	removed.Name = name
	if err := d.folder.remove(stored.file); err != nil {
		return err
	}
	d.Log.Info("profile removed", "site", name, "file", stored.file)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return errors.Join(d.cancelOpenRun(ctx, removed), d.deleteSlot(ctx, name))
}

func (d *Daemon) cancelOpenRun(ctx context.Context, site site) error {
	runs, err := d.Queue.Runs(ctx, site.Name, 0, 1)
	if err != nil || len(runs) == 0 || runs[0].State == queue.Ended {
		return err
	}
	if err := d.cancel(ctx, site, runs[0]); !errors.Is(err, ErrConflict) { // a conflict means that it has just ended
		return err
	}
	return nil
}

// A storedFile is a site's file as it was read just now.
type storedFile struct {
	site, file string // file is "" if the site has none yet
	content    []byte
	exists     bool
	lacksName  bool // the name in the file is another site's, so site is only what the file is listed as
}

func (s storedFile) version() string {
	if !s.exists {
		return NoVersion
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(s.content))
}

func (s storedFile) checkVersion(base string) error {
	switch {
	case base == AnyVersion || base == s.version():
		return nil
	case base == NoVersion:
		return fmt.Errorf("%w: there is a site %s already; choose another name", ErrChanged, s.site)
	case !s.exists:
		return fmt.Errorf("%w: the profile of %s has been removed meanwhile", ErrChanged, s.site)
	}
	return fmt.Errorf("%w: %s has been changed meanwhile; read it again, and repeat your change", ErrChanged, s.file)
}

func (s storedFile) public() (ProfileFile, error) {
	text, err := profile.DecodeText(s.content)
	return ProfileFile{Name: s.site, File: s.file, Text: text, Version: s.version()}, err
}
