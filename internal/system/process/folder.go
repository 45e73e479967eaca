package process

import (
	"os"
	"path/filepath"
	"strings"
)

const folderPrefix = "pagedrain-"

// Folder makes a temporary folder. The caller removes it; if this process dies first, a later [Sweep] does.
func Folder() (string, error) { return os.MkdirTemp("", folderPrefix+Self()+".") }

// Sweep removes the folders that killed processes left behind, and kills any Chrome that still uses one.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		name, ours := strings.CutPrefix(entry.Name(), folderPrefix)
		if owner, _, _ := strings.Cut(name, "."); ours && Dead(owner) {
			folder := filepath.Join(os.TempDir(), entry.Name())
			kill := FindChrome(folder)
			kill()
			_ = os.RemoveAll(folder) // fails for another user's folder
		}
	}
}
