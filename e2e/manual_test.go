package e2e

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/cli/demo"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// TestTheManualsExamplesWork follows each page from top to bottom, in a folder of its own. A block's language
// says what is done with it:
//
//	sh       Its pagedrain and netcapture commands are run, and must exit with 0, or as "# exit status 3" says.
//	console  The same for the commands after "$ ", whose output must be as shown. "…" stands for anything.
//	yaml     It must load as a profile. If its first line is "# shop.yaml", it is saved under that name.
//
// Other YAML is marked yml. The commands that cannot be run are listed in [follower.canRun].
func TestTheManualsExamplesWork(t *testing.T) {
	t.Parallel()
	for _, page := range readManual(t) {
		t.Run(page.path, func(t *testing.T) {
			t.Parallel()
			f := newFollower(t)
			for _, block := range page.blocks {
				switch block.language {
				case "sh":
					f.followScript(block.text)
				case "console":
					f.followSession(block.text)
				case "yaml":
					f.loadProfile(block.text)
				}
			}
		})
	}
}

// A follower is a user who does what a page of the manual says.
type follower struct {
	*user
	shop, standIn string // the origins of the demo shop, and of the server that stands in for the example hosts
}

func newFollower(t *testing.T) *follower {
	shop, err := demo.Serve("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(shop.Close)
	f := &follower{user: newUser(t), shop: strings.TrimSuffix(shop.Address, "/catalog"), standIn: serveExampleSite(t)}
	f.env = []string{"NO_COLOR=1", "TERM=xterm"}
	if err := os.Mkdir(filepath.Join(f.folder, "profiles"), 0o700); err != nil {
		t.Fatal(err)
	}
	return f
}

const demoOrigin = "http://127.0.0.1:8474"

var (
	exampleOrigin = regexp.MustCompile(`https://[a-z.-]+\.example\b`)
	anyOrigin     = regexp.MustCompile(`\w+://[^/\s'"]+|[\w-]+\.example\b`)
)

// localize points the manual's addresses at the test's servers.
func (f *follower) localize(text string) string {
	return exampleOrigin.ReplaceAllString(strings.ReplaceAll(text, demoOrigin, f.shop), f.standIn)
}

// staysLocal reports whether a text names no other server than the test's.
func (f *follower) staysLocal(text string) bool {
	for _, origin := range anyOrigin.FindAllString(text, -1) {
		if origin != f.shop && origin != f.standIn {
			return false
		}
	}
	return true
}

var (
	profileFileName = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	profileVariable = regexp.MustCompile(`\$?\$\{\w+\}`)
	profileURLKey   = regexp.MustCompile(`(?m)^url:`)
)

func (f *follower) loadProfile(text string) {
	f.Helper()
	text = profileVariable.ReplaceAllStringFunc(text, f.valueOfVariable)
	if !profileURLKey.MatchString(text) { // it shows only a part of a profile
		text += "url: https://shop.example/teas\n"
	}
	f.supplyLogins(text)
	path := filepath.Join(f.folder, "example.yaml")
	loaded, err := profile.Parse(path, []byte(text))
	if err != nil {
		f.Errorf("this profile does not load: %v\n%s", err, text)
		return
	}
	written, err := profile.Write(loaded)
	if err != nil {
		f.Fatal(err)
	}
	if again, err := profile.Parse(path, written); err != nil || !reflect.DeepEqual(again, loaded) {
		f.Errorf("this profile:\n%s\nis another once it is written (%v):\n%s", text, err, written)
	}
	if name := profileFileName.FindStringSubmatch(text); name != nil {
		if text = f.localize(text); !f.staysLocal(text) {
			f.Fatalf("a profile that is saved may name only the demo shop and https://….example:\n%s", text)
		}
		f.write(name[1], text)
	}
}

// valueOfVariable returns what a reader might have set a ${VARIABLE} to.
func (f *follower) valueOfVariable(variable string) string {
	switch {
	case strings.HasPrefix(variable, "$$"): // escaped
		return variable
	case strings.Contains(variable, "PROXY"):
		return f.standIn
	case strings.HasSuffix(variable, "_URL}"):
		return f.shop + "/alerts"
	}
	return "example"
}

var loginFile = regexp.MustCompile(`(?m)(?:^auth:|--auth) (\S+)`)

// supplyLogins writes the login files that a profile or a command names.
func (f *follower) supplyLogins(text string) {
	for _, file := range loginFile.FindAllStringSubmatch(text, -1) {
		f.write(file[1], exampleLogin)
	}
}

func (f *follower) has(file string) bool {
	_, err := os.Stat(filepath.Join(f.folder, file))
	return err == nil
}
