package process

import (
	"os"
	"path/filepath"
	"strings"
)

const folderPrefix = "pagedrain-"

// Folder makes a temporary folder, which [Sweep] removes if this process dies before it does that itself.
func Folder() (string, error) { return os.MkdirTemp("", folderPrefix+Self()+".") }

// Sweep removes the folders that killed processes left behind, with any Chrome that hangs in them.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		name, ours := strings.CutPrefix(entry.Name(), folderPrefix)
		if owner, _, _ := strings.Cut(name, "."); ours && Dead(owner) {
			folder := filepath.Join(os.TempDir(), entry.Name())
			Tenants(folder)()
			_ = os.RemoveAll(folder) // it may be another user's
		}
	}
}
