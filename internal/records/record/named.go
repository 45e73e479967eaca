package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Named returns the scheme for a key that a profile names. The names are fields of the samples, or of the other
// form if the bindings translate to it.
func Named(names []string, samples []string, form Form, bindings []bind.Binding) (Scheme, error) {
	scheme := Scheme{Key: pathsOf(names), Bindings: bindings}
	// Every field of the key must exist. If one is misspelt, the others alone would merge different records.
	absent := func(path jsonpath.Path) bool {
		_, keyed := Scheme{Form: scheme.Form, Key: []jsonpath.Path{path}, Bindings: bindings}.Identify(samples, form)
		return keyed == 0
	}
	for _, scheme.Form = range []Form{form, Card, JSON} {
		if scheme.Fits(samples, form) && !slices.ContainsFunc(scheme.Key, absent) {
			return scheme, nil
		}
	}
	var fields []string
	for _, c := range (Chooser{}).columnsOf(samples) {
		fields = append(fields, c.name)
	}
	return scheme, hint.Wrap(fmt.Errorf("the records have no field %s to take the key from", strings.Join(names, " and ")),
		"set key to one of "+strings.Join(fields, ", ")+", or leave it out")
}

// ByRow returns the scheme for a key that is made of fields which the profile defines.
func ByRow(names []string) Scheme { return Scheme{Form: Row, Key: pathsOf(names)} }

// WithKey returns a scheme whose key is the named fields, in the same form as before.
func (s Scheme) WithKey(names []string) Scheme {
	return Scheme{Form: s.Form, Key: pathsOf(names), Bindings: s.Bindings}
}

// IsKeyedBy reports whether the scheme's key is exactly the named fields.
func (s Scheme) IsKeyedBy(names []string) bool { return s.SameKeys(s.WithKey(names)) }

func pathsOf(names []string) (paths []jsonpath.Path) {
	for _, name := range names {
		path := jsonpath.Root.Key(name)
		if strings.HasPrefix(name, "$.") {
			path = jsonpath.Path(name)
		}
		paths = append(paths, path)
	}
	return paths
}
