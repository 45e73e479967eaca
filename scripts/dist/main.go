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

// What an archive holds besides the programs.
var papers = []string{"README.md", "LICENSE", "docs", "configs"}

func main() {
	version := flag.String("version", "", "the release's number, for source without its repository; by default git's")
	platforms := flag.String("platforms", "", "some of: "+allPlatforms)
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, strings.Fields(cmp.Or(*platforms, allPlatforms))); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(given string, platforms []string) error {
	work, err := os.MkdirTemp("", "dist")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	version, err := statedVersion(work, given)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := pack(work, platform, given, version)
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

// statedVersion asks the program itself, so that an archive's name and --version cannot differ.
func statedVersion(work, given string) (string, error) {
	programs, err := build(work, runtime.GOOS, runtime.GOARCH, given)
	if err != nil {
		return "", err
	}
	said, err := exec.Command(filepath.Join(programs, "pagedrain"), "--version").Output()
	return strings.TrimSpace(strings.TrimPrefix(string(said), "pagedrain")), err
}

// build returns the folder that it has put the programs in.
func build(work, system, processor, given string) (string, error) {
	programs := filepath.Join(work, system+"_"+processor) + string(filepath.Separator)
	inRepository := exec.Command("git", "ls-files", "--error-unmatch", "go.mod").Run() == nil
	command := exec.Command("go", "build", "-trimpath", fmt.Sprint("-buildvcs=", inRepository), "-o", programs,
		"-ldflags", "-s -w -X github.com/pagedrain/pagedrain/internal/system/version.given="+given, "./cmd/...")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	command.Stderr = os.Stderr
	return programs, command.Run()
}

func pack(work, platform, given, version string) (name string, archive []byte, _ error) {
	system, processor, _ := strings.Cut(platform, "/")
	programs, err := build(work, system, processor, given)
	if err != nil {
		return "", nil, err
	}
	executables, programsErr := filesIn(os.DirFS(programs), 0o755, ".")
	documents, papersErr := filesIn(os.DirFS("."), 0o644, papers...)
	if err := errors.Join(programsErr, papersErr); err != nil {
		return "", nil, err
	}
	extension, write := ".tar.gz", writeTar
	if system == "windows" {
		extension, write = ".zip", writeZip
	}
	var packed bytes.Buffer
	err = write(&packed, append(executables, documents...))
	return fmt.Sprintf("pagedrain_%s_%s_%s%s", version, system, processor, extension), packed.Bytes(), err
}
