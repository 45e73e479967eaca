package process

import (
	"os"
	"path/filepath"
	"strings"
)

const folderPrefix = "pagedrain-"

// Folder makes a temporary folder, which [Sweep] removes if this process dies before it does that itself.
func Folder() (string, error) { return os.MkdirTemp("", folderPrefix+Self()+".") }

// Remove removes such a folder, and kills a Chrome that hangs in it.
func Remove(folder string) error {
	evict(folder)
	return os.RemoveAll(folder)
}

// Sweep removes the folders that killed processes left behind.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		name, ours := strings.CutPrefix(entry.Name(), folderPrefix)
		if owner, _, _ := strings.Cut(name, "."); ours && Dead(owner) {
			_ = Remove(filepath.Join(os.TempDir(), entry.Name())) // it may be another user's
		}
	}
}
