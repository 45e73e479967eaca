package profile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Fields are the fields of a record, in the file's order.
type Fields []transform.Field

func (f *Fields) decode(r *reader, n *node) {
	if !r.expectMapping(n, "names with selectors, such as title: h3") || !r.checkEntryCount(n) {
		return
	}
	for _, entry := range r.entries(n, nil) {
		field := transform.Field{Name: entry.key}
		switch {
		case !r.expectValue(entry):
		case entry.kind == yaml.MappingNode:
			r.decodeStruct(entry, reflect.ValueOf(&field).Elem())
		case !r.expectText(entry):
		case entry.plain && lacksSpaceAfterKey(entry.written):
			r.reject(entry, spaceAfterColon)
		case strings.HasPrefix(entry.text, "$"):
			field.JSON = jsonpath.Path(entry.text)
		case r.expectIntactPattern(entry):
			field.CSS = entry.text
		}
		*f = append(*f, field)
	}
}

// lacksSpaceAfterKey tells css:h2, a key that lacks its space, from a selector such as h2:first-child.
func lacksSpaceAfterKey(text string) bool {
	key, _, found := strings.Cut(text, ":")
	isFieldKey := slices.Contains(namesOf(keysOf(reflect.TypeFor[transform.Field]())), key)
	return found && isFieldKey && key != "map" // map is an HTML element too
}

func (f Fields) encode() *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range f {
		rules := inFlow(encodeStruct(reflect.ValueOf(field)))
		hasOneKey := len(rules.Content) == 2
		if hasOneKey && (field.CSS != "" || field.JSON != "") { // the short form, as in title: h3
			rules = rules.Content[1]
		}
		mapping.Content = append(mapping.Content, keyNode(field.Name), rules)
	}
	return mapping
}

func (f Fields) named(name string) (transform.Field, bool) {
	if i := slices.IndexFunc(f, func(field transform.Field) bool { return field.Name == name }); i >= 0 {
		return f[i], true
	}
	return transform.Field{}, false
}

func (f Fields) names() (names []string) {
	for _, field := range f {
		names = append(names, field.Name)
	}
	return names
}

// FoundNames returns the names in key, track, follow and notify that the profile does not define itself.
// They refer to columns that pagedrain finds.
func (p Profile) FoundNames() []string {
	names, defined := slices.Concat(p.Key, p.Track), p.Fields.names()
	if p.Detail != nil {
		names, defined = append(names, p.Detail.Follow), append(defined, p.Detail.Fields.names()...)
	}
	return slices.DeleteFunc(append(names, p.WatchedFields()...), func(name string) bool { return name == "" || slices.Contains(defined, name) })
}

// Detail describes the page that each record links to. What it leaves out is found; its zero value is written as auto.
type Detail struct {
	Follow  string  `yaml:"follow,omitempty"`
	Refresh Refresh `yaml:"refresh,omitempty"`
	Fields  Fields  `yaml:"fields,omitempty"`
}

// FindsFields reports whether detail pages are read, and it is left to pagedrain to find their fields. d may be nil.
func (d *Detail) FindsFields() bool { return d != nil && len(d.Fields) == 0 }

const autoDetail = "auto"

func (d *Detail) decode(r *reader, n *node) {
	isAuto := n.kind == yaml.ScalarNode && n.text == autoDetail
	if !isAuto && r.expectMapping(n, "auto, or keys with values, such as {follow: …, fields: …}") {
		r.decodeStruct(n, reflect.ValueOf(d).Elem())
	}
}

func (d Detail) encode() *yaml.Node {
	if section := encodeStruct(reflect.ValueOf(d)); len(section.Content) > 0 {
		return section
	}
	return textNode(autoDetail)
}

// Refresh says when a detail page is read again. The zero value means Always.
type Refresh string

// The times to read a detail page.
const (
	Always  Refresh = "always"
	Changed Refresh = "changed" // when the record is new, or a tracked list field changed
	New     Refresh = "new"
)

// FreeFieldName returns the first of price, price_2, price_3 and so on that is not taken.
func FreeFieldName(wanted string, isTaken func(string) bool) string {
	name := wanted
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	return name
}
