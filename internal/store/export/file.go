package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/process"
)

// A file that is still being written is named .pagedrain-OWNER.RANDOM.tmp, where OWNER is [process.Self].
const tempPrefix, tempSuffix = ".pagedrain-", ".tmp"

func tempPathIn(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%s%s.%016x%s", tempPrefix, process.Self(), rand.Uint64(), tempSuffix))
}

// WriteFile atomically replaces the file at path with the output of write. A reader sees either the old content or the
// new, and a failure leaves the old.
func WriteFile(path string, write func(io.Writer) error) error {
	return replaceFile(path, false, write, nil)
}

// WriteFileIf is like [WriteFile], but calls check at the last moment, and leaves the old file if that returns an error.
func WriteFileIf(path string, content []byte, check func() error) error {
	return replaceFile(path, false, func(w io.Writer) error { _, err := w.Write(content); return err }, check)
}

// WritePrivateFile is like [WriteFile], but only the owner can read the new file, whatever the old file's permissions.
func WritePrivateFile(path string, write func(io.Writer) error) error {
	return replaceFile(path, true, write, nil)
}

func replaceFile(path string, private bool, write func(io.Writer) error, check func() error) error {
	path = followLinks(path)
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() { // such as /dev/null or a pipe, which must not be replaced
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	tempPath := tempPathIn(filepath.Dir(path))
	mode := fs.FileMode(0o666)
	if private {
		mode = 0o600
	}
	file, err := os.OpenFile(tempPath, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("writing %s: %w", path, failure.Err)
	}
	defer func() { _ = os.Remove(tempPath) }() // does nothing after the rename
	if old != nil && !private {
		err = file.Chmod(old.Mode().Perm())
	}
	if err := errors.Join(err, write(file), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if check != nil {
		if err := check(); err != nil {
			return err
		}
	}
	return os.Rename(tempPath, path)
}

// RemoveAbandoned deletes the temporary files that killed processes have left in the folder of path, and spares those
// that other processes are still writing. A file that cannot be deleted does no harm, and is left.
func RemoveAbandoned(path string) {
	// Whether a process in another container still runs cannot be told, but no export pauses for this long.
	const maxIdle = time.Hour
	dir := filepath.Dir(followLinks(path))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, hasPrefix := strings.CutPrefix(entry.Name(), tempPrefix)
		if !hasPrefix || !strings.HasSuffix(name, tempSuffix) {
			continue
		}
		owner, _, _ := strings.Cut(name, ".")
		if info, err := entry.Info(); err == nil && (process.Dead(owner) || time.Since(info.ModTime()) > maxIdle) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// RemoveUnfinished deletes all temporary files of [WriteFile] in a folder to which no other process is writing.
func RemoveUnfinished(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// CheckWritable returns an error if [WriteFile] could not write to path, so that a long run can fail before it starts.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	probe, err := os.OpenFile(tempPathIn(filepath.Dir(path)), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s cannot be written: %w", path, failure.Err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
