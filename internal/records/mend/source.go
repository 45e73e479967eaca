package mend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A source is the keys of a field that say where its text is. They are all that mending changes.
type source struct {
	css, place, above, attr, without string
	json                             jsonpath.Path
}

func sourceOf(f transform.Field) source {
	return source{f.CSS, f.Place, f.Above, f.Attr, f.Without, f.JSON}
}

// of returns a field with this source.
func (s source) of(f transform.Field) transform.Field {
	f.CSS, f.Place, f.Above, f.Attr, f.Without, f.JSON = s.css, s.place, s.above, s.attr, s.without, s.json
	return f
}

// sourceless returns the field with no source yet.
func (s *subject) sourceless() transform.Field { return source{}.of(s.Field) }

// Describe names the source of a field's text, for people.
func Describe(field transform.Field) string {
	parts := slices.DeleteFunc([]string{field.Above, field.CSS, field.Place, string(field.JSON)}, func(part string) bool { return part == "" })
	return cmp.Or(strings.Join(parts, " "), "the card itself")
}
