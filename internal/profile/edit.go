package profile

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// An Editor changes the selectors in a profile's file, and leaves every other byte as it is. Writing the parsed YAML
// anew would lose blank lines, the alignment of comments and the line endings.
type Editor struct {
	name string
	file document
}

// NewEditor returns an editor for the content of a file, which must be a valid profile.
func NewEditor(name string, content []byte) (*Editor, error) {
	if _, err := Parse(name, content); err != nil {
		return nil, err
	}
	file, err := decodeDocument(content)
	return &Editor{name, file}, err
}

// Text returns the profile as it is now, in UTF-8.
func (e *Editor) Text() string { return e.file.text }

// Bytes returns the profile as it is now, in the file's encoding.
func (e *Editor) Bytes() ([]byte, error) {
	return e.file.encoding.NewEncoder().Bytes([]byte(e.file.text))
}

// A setting is a key with its value. The value "" removes the key.
type setting struct{ key, value string }

// SetCard sets card. Like the other setters, it changes nothing if it returns an error, or if the value is the same.
func (e *Editor) SetCard(card string) error { return e.edit(nil, nil, setting{"card", card}) }

// SetMore sets more to a link or a click.
func (e *Editor) SetMore(more More) error {
	return e.edit([]string{"more"}, more.encode(), setting{"click", more.Click}, setting{"link", more.Link})
}

// SetField sets where the text of a list's or a detail page's field is. Fields may share keys through an anchor, so
// call it for each field in the file's order: one that is to stay as it was then gets keys of its own.
func (e *Editor) SetField(field transform.Field, isDetail bool) error {
	path := []string{"fields", field.Name}
	if isDetail {
		path = slices.Insert(path, 0, "detail")
	}
	return e.edit(path, Fields{field}.encode().Content[1],
		setting{"attr", field.Attr}, setting{"without", field.Without}, setting{"place", field.Place},
		setting{"css", field.CSS}, setting{"above", field.Above}, setting{"json", string(field.JSON)})
}

// edit applies settings to the mapping at a path. If the file has a short form there, as in title: h2, whole replaces it.
func (e *Editor) edit(path []string, whole *yaml.Node, settings ...setting) error {
	file := e.file
	current, exists := file.resolved().follow(path)
	if !exists {
		return errors.New("the file does not have it")
	}
	if current.kind == yaml.ScalarNode {
		if whole.Kind == yaml.ScalarNode && whole.Value == textNode(current.text).Value {
			return nil
		}
		if current.fromVariable {
			return errFromVariable
		}
		file.replace(path, whole)
		return e.accept(file, path, nil)
	}
	// Keys are removed last, so that the mapping is never empty.
	for _, removes := range []bool{false, true} {
		for _, s := range settings {
			old := current.child(s.key)
			switch {
			case removes != (s.value == "") || textOf(old) == s.value:
			case old != nil && old.fromVariable:
				return errFromVariable
			case removes:
				file.remove(path, s.key)
			default:
				file.set(path, s.key, textNode(s.value))
			}
		}
	}
	return e.accept(file, path, settings)
}

var errFromVariable = errors.New("it comes from a variable")

func textOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.text
}

// accept keeps an edited file if it is a valid profile that has the wanted values at a path.
func (e *Editor) accept(file document, path []string, settings []setting) error {
	if _, err := Parse(e.name, []byte(file.text)); err != nil {
		return fmt.Errorf("the profile would not load: %w", err)
	}
	if !file.holds(path, settings) {
		return errors.New("it takes a key from an anchor, and that key would have to go")
	}
	e.file = file
	return nil
}

func (d document) holds(path []string, settings []setting) bool {
	mapping, _ := d.resolved().follow(path)
	return !slices.ContainsFunc(settings, func(s setting) bool { return textOf(mapping.child(s.key)) != s.value })
}
