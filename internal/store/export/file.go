package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with what write writes, all at once: a reader sees the old content or the new,
// and a failure leaves the old.
func WriteFile(path string, write func(io.Writer) error) error { return replace(path, false, write) }

// WritePrivateFile is [File] for secrets: only its owner can read it, whoever could read the old one.
func WritePrivateFile(path string, write func(io.Writer) error) error {
	return replace(path, true, write)
}

func replace(path string, private bool, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() { // such as /dev/null or a pipe, which must not be replaced
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".pagedrain-%016x.tmp", rand.Uint64()))
	mode := fs.FileMode(0o666)
	if private {
		mode = 0o600
	}
	file, err := os.OpenFile(draft, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("writing %s: %w", path, failure.Err)
	}
	defer func() { _ = os.Remove(draft) }() // it is gone if all went well
	if old != nil && !private {
		err = file.Chmod(old.Mode().Perm())
	}
	if err := errors.Join(err, write(file), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return os.Rename(draft, path)
}

// CheckWritable returns an error if [File] could not write to path, so that a long run need not find that out at its end.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".pagedrain-*")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s cannot be written: %w", path, failure.Err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
