package record

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// WithKeyRenamed returns the scheme for the same keys in records whose top-level fields have other names.
// newNames holds the new name of each field that has one.
func (s Scheme) WithKeyRenamed(newNames map[string]string) Scheme {
	key := slices.Clone(s.Key)
	for i, path := range s.Key {
		for old, name := range newNames {
			rest, startsWithField := strings.CutPrefix(string(path), string(jsonpath.Root.Key(old)))
			if startsWithField && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				key[i] = jsonpath.Root.Key(name) + jsonpath.Path(rest)
			}
		}
	}
	s.Key = key
	return s
}
