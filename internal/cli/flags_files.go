package cli

import (
	"github.com/spf13/pflag"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// filesFlag says where the files that records point to are kept.
type filesFlag struct{ dir string }

func (f *filesFlag) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.dir, "files", "", "the `folder` to download the fields of type file to")
}

// withFolder gives a site its folder. The flag outranks the profile, and the profile outranks other settings.
func (f *filesFlag) withFolder(flags *pflag.FlagSet, site profile.Profile) profile.Profile {
	if site.Files == "" || flags.Changed("files") {
		site.Files = f.dir
	}
	return site
}
