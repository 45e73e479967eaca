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
	r.reportError(root.child("locale"), nil, err)
	checker := fieldCheck{r, locale, err == nil && !root.child("locale").isBroken()}

	list, section := root.child("fields"), root.child("detail")
	for i, field := range p.Fields {
		if n := list.children[i]; checker.check(field, n) && cmp.Or(n.child("css"), n.child("place"), n.child("above"), n.child("attr"), n.child("json")) == nil {
			r.reportMissing(n, "the field %s needs css, attr or json, to say where its text is", display(field.Name))
		}
	}
	var detail Fields
	if p.Detail != nil && section.usable() {
		detail = p.Detail.Fields
		checker.checkDetail(detail, p.Fields, section)
	}

	r.checkSourceColumns(slices.Concat(p.Fields, detail), list, section.child("fields"))

	names := references{r, p.Fields, detail, allKeysRead(list)}
	for _, n := range r.distinct(root.child("key")) {
		if _, isField := p.Fields.named(n.text); !isField && strings.HasPrefix(n.text, "$") {
			_, err := jsonpath.Path(n.text).Compile()
			r.reportError(n, nil, err)
		} else {
			names.checkSingle(n, "key")
		}
	}
	if follow := section.child("follow"); section.usable() && follow.usable() {
		names.checkSingle(follow, "follow")
	}
	tracked, all := r.distinct(root.child("track")), slices.Concat(p.Fields, detail).names()
	if allFieldsKnown(root) {
		for _, n := range tracked {
			if !slices.Contains(all, n.text) {
				r.report(n, "there is no field %s; %s", n.shown(), suggest(n.written, all))
			}
		}
	}
}

// checkSourceColumns reports a field that has the name of the column for a file's address.
func (r *reader) checkSourceColumns(fields Fields, sections ...*node) {
	for _, field := range fields {
		for _, section := range sections {
			if clash := section.child(transform.SourceColumn(field.Name)); field.Type == transform.File && clash != nil {
				r.reportKey(clash, "this column already holds the address of the file %s; give the field another name", display(field.Name))
			}
		}
	}
}

// allKeysRead reports whether a mapping is usable, and every entry in it was understood.
func allKeysRead(mapping *node) bool { return mapping.usable() && !mapping.hasUnreadEntries }

// allFieldsKnown reports whether a profile names all the fields of its records, and leaves none to discovery.
func allFieldsKnown(root *node) bool {
	detail := root.child("detail")
	return allKeysRead(root.child("fields")) && (detail == nil || detail.usable() && allKeysRead(detail.child("fields")))
}

// A fieldCheck checks the rules of single fields.
type fieldCheck struct {
	*reader
	locale      value.Locale
	localeKnown bool
}

// check checks one field, and reports whether it is written as keys with values.
func (c fieldCheck) check(field transform.Field, n *node) bool {
	if !isName(field.Name) {
		c.reportKey(n, "a field's name cannot be blank or hold a control character, such as a line break")
	}
	if !n.usable() {
		return false
	}
	// Some keys hold values of the field's type. They cannot be judged while the type or the locale has a mistake.
	typeInDoubt := n.child("type").isBroken() || n.child("type") == nil && n.hasUnreadEntries
	canParseValues := c.localeKnown && !typeInDoubt
	for _, mistake := range field.Check(c.locale) {
		switch {
		case !canParseValues && slices.Contains([]string{"map", "default", "min", "max"}, mistake.Key):
		case mistake.Key == "map":
			c.reportError(c.blameInMap(field, n.child("map"), mistake), n, mistake.Err)
		case n.child(mistake.Key) != nil:
			c.reportError(n.child(mistake.Key), n, mistake.Err)
		case !n.hasUnreadEntries && !slices.ContainsFunc(n.children, (*node).isBroken):
			c.reportError(n, n, mistake.Err)
		}
	}
	return n.kind == yaml.MappingNode
}

// blameInMap returns the entry of a field's map that causes the mistake on its own, or else the whole map.
func (c fieldCheck) blameInMap(field transform.Field, table *node, mistake transform.Mistake) *node {
	const maxTried = 1000 // each entry costs a check of its own
	if !table.usable() || len(table.children) > maxTried {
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
	for i, field := range detail {
		n := section.child("fields").children[i]
		if c.check(field, n) && cmp.Or(n.child("css"), n.child("place"), n.child("json")) == nil {
			c.reportMissing(n, "the detail field %s needs css or json, to say where its text is", display(field.Name))
		}
		if field.Above != "" {
			c.reportKey(n, "above is for the list's fields; on a detail page, css finds any element")
		}
		if _, taken := list.named(field.Name); taken {
			c.reportKey(n, "the list has a field %s too; give this one another name", display(field.Name))
		}
	}
}

// references checks the keys that refer to a field by its name.
type references struct {
	*reader
	list, detail Fields
	known        bool // the profile names the list's fields; otherwise discovery finds them, and any name may be right
}

// checkSingle checks that n names a field of the list that has a single value, as the key needs.
func (c references) checkSingle(n *node, key string) {
	field, onList := c.list.named(n.text)
	_, onDetail := c.detail.named(n.text)
	switch {
	case onList && field.All:
		c.report(n, "%s has all: true, and %s needs one value; name another field", n.shown(), key)
	case onList || !c.known:
	case onDetail:
		c.report(n, "%s is a detail field, and %s is needed before that page is read; name a field of the list", n.shown(), key)
	default:
		c.report(n, "there is no field %s; %s", n.shown(), suggest(n.written, c.list.names()))
	}
}
