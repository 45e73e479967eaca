// Command dist writes an archive with both programs for each platform, and their checksums, into dist/.
// Run it from the top of the source, as make dist does.
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	folder       = "dist"
	allPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"
)

// documentPaths are what an archive holds besides the programs.
var documentPaths = []string{"README.md", "LICENSE", "docs", "configs"}

func main() {
	version := flag.String("version", "", "the release's number, for source without its repository; by default git's")
	platforms := flag.String("platforms", "", "some of: "+allPlatforms)
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, strings.Fields(cmp.Or(*platforms, allPlatforms))); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(versionFlag string, platforms []string) error {
	tempDir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(tempDir) }()
	version, err := statedVersion(tempDir, versionFlag)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := pack(tempDir, platform, versionFlag, version)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Print(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "checksums.txt"), sums.Bytes(), 0o666)
}

// statedVersion builds pagedrain and asks it for its version, so that an archive's name and --version cannot differ.
func statedVersion(tempDir, versionFlag string) (string, error) {
	programs, err := build(tempDir, runtime.GOOS, runtime.GOARCH, versionFlag)
	if err != nil {
		return "", err
	}
	output, err := exec.Command(filepath.Join(programs, "pagedrain"), "--version").Output()
	return strings.TrimSpace(strings.TrimPrefix(string(output), "pagedrain")), err
}

// build compiles the programs for a platform, and returns their folder.
func build(tempDir, goos, goarch, versionFlag string) (string, error) {
	programs := filepath.Join(tempDir, goos+"_"+goarch) + string(filepath.Separator)
	inRepository := exec.Command("git", "ls-files", "--error-unmatch", "go.mod").Run() == nil
	command := exec.Command("go", "build", "-trimpath", fmt.Sprint("-buildvcs=", inRepository), "-o", programs,
		"-ldflags", "-s -w -X github.com/pagedrain/pagedrain/internal/system/version.given="+versionFlag, "./cmd/...")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	command.Stderr = os.Stderr
	return programs, command.Run()
}

// pack builds the archive for a platform, such as linux/amd64.
func pack(tempDir, platform, versionFlag, version string) (name string, archive []byte, _ error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	programs, err := build(tempDir, goos, goarch, versionFlag)
	if err != nil {
		return "", nil, err
	}
	executables, programsErr := filesIn(os.DirFS(programs), 0o755, ".")
	documents, documentsErr := filesIn(os.DirFS("."), 0o644, documentPaths...)
	if err := errors.Join(programsErr, documentsErr); err != nil {
		return "", nil, err
	}
	extension, write := ".tar.gz", writeTar
	if goos == "windows" {
		extension, write = ".zip", writeZip
	}
	var packed bytes.Buffer
	err = write(&packed, append(executables, documents...))
	return fmt.Sprintf("pagedrain_%s_%s_%s%s", version, goos, goarch, extension), packed.Bytes(), err
}
