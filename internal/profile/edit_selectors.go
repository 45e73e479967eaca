package profile

import (
	"errors"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A setting is a key with its value. The value "" removes the key.
type setting struct{ key, value string }

// SetCard sets card. Like the other setters of selectors, it takes a value with its variables filled in, and refuses to
// replace a variable.
func (e *Editor) SetCard(card string) error { return e.setSelectors(nil, nil, setting{"card", card}) }

// SetMore sets more to a link or a click.
func (e *Editor) SetMore(more More) error {
	return e.setSelectors([]string{"more"}, more.encode(), setting{"click", more.Click}, setting{"link", more.Link})
}

// SetField sets where the text of a list's or a detail page's field is. Fields may share keys through an anchor, so
// call it for each field in the file's order: one that is to stay as it was then gets keys of its own.
func (e *Editor) SetField(field transform.Field, isDetail bool) error {
	return e.setSelectors(below(fieldsPath(isDetail), field.Name), Fields{field}.encode().Content[1],
		setting{"attr", field.Attr}, setting{"without", field.Without}, setting{"place", field.Place},
		setting{"css", field.CSS}, setting{"above", field.Above}, setting{"json", string(field.JSON)})
}

// setSelectors applies settings to the mapping at a path. If the file has a short form there, as in title: h2, whole
// replaces it.
func (e *Editor) setSelectors(path []string, whole *yaml.Node, settings ...setting) error {
	return e.edit(func(file *document) error {
		file.changesAliases = true
		current, exists := file.resolved().follow(path)
		switch {
		case !exists:
			return errors.New("the file does not have it")
		case current.kind != yaml.ScalarNode:
			return file.applySettings(path, current, settings)
		case isSame(whole, textNode(current.text)):
		case current.fromVariable:
			return errFromVariable
		default:
			file.put(path, whole)
		}
		return nil
	})
}

func (d *document) applySettings(path []string, current *node, settings []setting) error {
	want := d.value(path)
	for _, s := range settings {
		switch old := current.child(s.key); {
		case textOf(old) == s.value:
		case old != nil && old.fromVariable:
			return errFromVariable
		case s.value == "":
			want = withKey(want, s.key, nil)
		default:
			want = withKey(want, s.key, textNode(s.value))
		}
	}
	d.put(path, want)
	return nil
}

// withKey returns a mapping in which a key has another value, or is left out if that is nil.
func withKey(mapping *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	changed := inFlow(&yaml.Node{Kind: yaml.MappingNode})
	for _, e := range entriesOf(mapping) {
		if e.name != key {
			changed.Content = append(changed.Content, e.key, e.value)
		}
	}
	if value != nil {
		changed.Content = append(changed.Content, keyNode(key), value)
	}
	return changed
}

func textOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.text
}
