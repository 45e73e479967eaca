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
	info, _ := debug.ReadBuildInfo()
	return numberOf(info)
}

// numberOf takes nil for a program that was built without modules.
func numberOf(info *debug.BuildInfo) string {
	if built := moduleVersion(info); given == "" && strings.HasPrefix(built, "v") {
		return built[1:]
	}
	return cmp.Or(strings.TrimPrefix(given, "v"), "dev")
}

// moduleVersion returns the version of this module, which is not the main one in a program that imports it.
func moduleVersion(info *debug.BuildInfo) string {
	const path = "github.com/pagedrain/pagedrain"
	if info == nil {
		return ""
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if module.Path == path {
			return cmp.Or(module.Replace, module).Version
		}
	}
	return ""
}

// UserAgent is how pagedrain names itself to sites.
func UserAgent() string { return "pagedrain/" + Number() }
