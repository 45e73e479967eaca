// Package detailfields finds the fields of the records' own pages, for a profile that names none. Start with [NewLearner].
// A found field is a profile's field, so a run, inspect and the profile that init writes all give the same values.
//
// Package facts says what is on one page. This package compares many, to leave out what is the site's template and
// what repeats another column. It sends and stores nothing.
package detailfields

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Learned is what is known of a site's detail pages. Its JSON form is stored, so that the columns stay from run to run.
type Learned struct {
	Follow string `json:"follow,omitempty"` // the list's column that holds the page's address
	Drawn  bool   `json:"drawn,omitempty"`  // a script adds to the pages, so they are read in Chrome
	// SeenInChrome is set once Chrome has shown whether the pages are drawn.
	SeenInChrome bool    `json:"seen_in_chrome,omitempty"`
	Fields       []Field `json:"fields,omitempty"`
}

// Field is a found field: a path to one of a page's facts, or the selectors for its main text.
type Field struct {
	Name    string        `json:"name"`
	Path    jsonpath.Path `json:"path,omitempty"`
	CSS     string        `json:"css,omitempty"`
	Without string        `json:"without,omitempty"`
	All     bool          `json:"all,omitempty"`
	IsLink  bool          `json:"link,omitempty"`
}

// ProfileFields returns the fields as a profile would have them.
func (l Learned) ProfileFields() (fields []transform.Field) {
	for _, f := range l.Fields {
		fields = append(fields, f.inProfile())
	}
	return fields
}

func (f Field) inProfile() transform.Field {
	field := transform.Field{Name: f.Name, JSON: f.Path, CSS: f.CSS, Without: f.Without, All: f.All}
	if f.IsLink {
		field.Type = transform.URL
	}
	return field
}

func (f Field) isMainText() bool { return f.CSS != "" }

func (l Learned) hasName(name string) bool {
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Name == name })
}
