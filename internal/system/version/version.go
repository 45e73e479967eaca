// Package version tells which version of pagedrain this is. Start with [Number]. It never checks for a newer one.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// given is the version that scripts/dist sets with -ldflags -X, for source that comes without its git repository.
var given string

// Number is the release that the program was built from. Between releases it is Go's pseudo-version, with
// +dirty if files had been changed. It is "dev" if the build could tell neither.
func Number() string {
	if info, ok := debug.ReadBuildInfo(); ok && given == "" && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return cmp.Or(strings.TrimPrefix(given, "v"), "dev")
}

// UserAgent is how pagedrain names itself to sites.
func UserAgent() string { return "pagedrain/" + Number() }
