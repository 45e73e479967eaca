package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound is wrapped by the error of [Start] when there is no browser to start.
var ErrNotFound = errors.New("no Chrome found")

// findProgram returns the program to start: the one that was named, else the lightest that is installed.
func findProgram(named string, headed bool) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("%w at %s", ErrNotFound, named)
		}
		return path, nil
	}
	var candidates []string
	if !headed {
		candidates = []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}
	}
	candidates = append(candidates, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge")
	for _, candidate := range append(candidates, installPaths()...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

// installPaths lists where installers put browsers without adding them to the PATH.
func installPaths() (paths []string) {
	switch runtime.GOOS {
	case "darwin":
		home, _ := os.UserHomeDir()
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			for _, root := range []string{"/", home} {
				paths = append(paths, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(root), program))
			}
		}
	default:
		paths = []string{"/snap/bin/chromium", "/opt/google/chrome/chrome"}
	}
	return paths
}
