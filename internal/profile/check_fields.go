package profile

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// checkFields checks the fields, and the keys that name them.
func (r *reader) checkFields(p *Profile, root *node) {
	locale, err := value.ParseLocale(p.Locale)
	r.relay(root.child("locale"), nil, err)
	rules := fieldCheck{r, locale, err == nil && !root.child("locale").unsound()}

	list, section := root.child("fields"), root.child("detail")
	for i, field := range p.Fields {
		if n := list.children[i]; rules.check(field, n) && cmp.Or(n.child("css"), n.child("attr"), n.child("json")) == nil {
			r.lacks(n, "the field %s needs css, attr or json, to say where its text is", show(field.Name))
		}
	}
	var detail Fields
	if p.Detail != nil && section.sound() {
		detail = p.Detail.Fields
		rules.checkDetail(detail, p.Fields, section)
	}

	names := references{r, p.Fields, detail, isComplete(list)}
	for _, n := range r.distinct(root.child("key")) {
		if _, isField := p.Fields.named(n.text); !isField && strings.HasPrefix(n.text, "$") {
			_, err := jsonpath.Path(n.text).Compile()
			r.relay(n, nil, err)
		} else {
			names.checkSingle(n, "key")
		}
	}
	if follow := section.child("follow"); section.sound() && follow.sound() {
		names.checkSingle(follow, "follow")
	}
	tracked, all := r.distinct(root.child("track")), slices.Concat(p.Fields, detail).names()
	if knowsEveryField(root) {
		for _, n := range tracked {
			if !slices.Contains(all, n.text) {
				r.complain(n, "there is no field %s; %s", n.shown(), advice(n.written, all))
			}
		}
	}
}

// isComplete reports whether the name of every field in a mapping was read.
func isComplete(fields *node) bool { return fields.sound() && !fields.strays }

// knowsEveryField reports whether a profile names all the fields of its records.
func knowsEveryField(root *node) bool {
	detail := root.child("detail")
	return isComplete(root.child("fields")) && (detail == nil || detail.sound() && isComplete(detail.child("fields")))
}

type fieldCheck struct {
	*reader
	locale      value.Locale
	localeKnown bool
}

// check checks one field, and reports whether it is written as keys with values.
func (c fieldCheck) check(field transform.Field, n *node) bool {
	if !isName(field.Name) {
		c.complainOfKey(n, "a field's name cannot be blank or hold a control character, such as a line break")
	}
	if !n.sound() {
		return false
	}
	// What is read as the field's type cannot be judged while that is in doubt.
	typed := c.localeKnown && !n.child("type").unsound() && (n.child("type") != nil || !n.strays)
	for _, mistake := range field.Check(c.locale) {
		switch {
		case !typed && slices.Contains([]string{"map", "default", "min", "max"}, mistake.Key):
		case mistake.Key == "map":
			c.relay(c.blameInMap(field, n.child("map"), mistake), n, mistake.Err)
		case n.child(mistake.Key) != nil:
			c.relay(n.child(mistake.Key), n, mistake.Err)
		case !n.strays && !slices.ContainsFunc(n.children, (*node).unsound):
			c.relay(n, n, mistake.Err)
		}
	}
	return n.kind == yaml.MappingNode
}

// blameInMap returns the entry of a map that has the mistake by itself, or else the map.
func (c fieldCheck) blameInMap(field transform.Field, table *node, mistake transform.Mistake) *node {
	const mostTried = 1000
	if !table.sound() || len(table.children) > mostTried {
		return table
	}
	same := func(other transform.Mistake) bool { return other.Err.Error() == mistake.Err.Error() }
	for _, entry := range table.children {
		alone := transform.Field{Type: field.Type, Map: map[string]string{entry.key: entry.text}}
		if slices.ContainsFunc(alone.Check(c.locale), same) {
			return entry
		}
	}
	return table
}

func (c fieldCheck) checkDetail(detail, list Fields, section *node) {
	if section.child("follow") == nil {
		c.lacks(section, "detail needs follow, the name of the field that holds the page's address")
	}
	if section.child("fields") == nil {
		c.lacks(section, "detail needs fields, with at least one field to read from the page")
	}
	for i, field := range detail {
		n := section.child("fields").children[i]
		if c.check(field, n) && cmp.Or(n.child("css"), n.child("json")) == nil {
			c.lacks(n, "the detail field %s needs css or json, to say where its text is", show(field.Name))
		}
		if _, taken := list.named(field.Name); taken {
			c.complainOfKey(n, "the list has a field %s too; give this one another name", show(field.Name))
		}
	}
}

// references checks the names of fields. Unless the list's are known, pagedrain finds them, and any may be right.
type references struct {
	*reader
	list, detail Fields
	known        bool
}

// checkSingle checks a name that must stand for one value on the list.
func (c references) checkSingle(n *node, key string) {
	field, onList := c.list.named(n.text)
	_, onDetail := c.detail.named(n.text)
	switch {
	case onList && field.All:
		c.complain(n, "%s has all: true, and %s needs one value; name another field", n.shown(), key)
	case onList || !c.known:
	case onDetail:
		c.complain(n, "%s is a detail field, and %s is needed before that page is read; name a field of the list", n.shown(), key)
	default:
		c.complain(n, "there is no field %s; %s", n.shown(), advice(n.written, c.list.names()))
	}
}
