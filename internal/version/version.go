// Package version tells which pagedrain this is.
package version

import (
	"runtime/debug"
	"strings"
)

// Number is the release or commit that the program was built from, or "dev".
func Number() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
}

// UserAgent is how pagedrain names itself to sites.
func UserAgent() string { return "pagedrain/" + Number() }
