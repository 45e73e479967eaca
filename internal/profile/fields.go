package profile

import (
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
	if !r.isMapping(n, "names with selectors, such as title: h3") || !r.isFew(n) {
		return
	}
	for _, entry := range r.entries(n, nil) {
		field := transform.Field{Name: entry.key}
		switch {
		case !r.hasValue(entry):
		case entry.kind == yaml.MappingNode:
			r.decodeStruct(entry, reflect.ValueOf(&field).Elem())
		case !r.isText(entry):
		case entry.plain && isUnspacedRule(entry.written):
			r.refuse(entry, spaceAfterColon)
		case strings.HasPrefix(entry.text, "$"):
			field.JSON = jsonpath.Path(entry.text)
		case r.isWholePattern(entry):
			field.CSS = entry.text
		}
		*f = append(*f, field)
	}
}

// isUnspacedRule tells css:h2 from a selector such as h2:first-child.
func isUnspacedRule(text string) bool {
	key, _, found := strings.Cut(text, ":")
	return found && key != "map" && slices.Contains(namesOf(keysOf(reflect.TypeFor[transform.Field]())), key) // map is an element too
}

func (f Fields) encode() *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range f {
		rules := inFlow(encodeStruct(reflect.ValueOf(field)))
		if len(rules.Content) == 2 && (field.CSS != "" || field.JSON != "") {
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

// Detail describes the page that each record links to.
type Detail struct {
	Follow  string  `yaml:"follow"`
	Refresh Refresh `yaml:"refresh,omitempty"`
	Fields  Fields  `yaml:"fields"`
}

// Refresh says when a detail page is read again. The zero value means Always.
type Refresh string

// The times to read a detail page.
const (
	Always  Refresh = "always"
	Changed Refresh = "changed" // when the record is new, or a tracked list field changed
	New     Refresh = "new"
)
