package profile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

func fieldsPath(isDetail bool) []string {
	if isDetail {
		return []string{"detail", "fields"}
	}
	return []string{"fields"}
}

func isFieldsPath(path []string) bool {
	return slices.Equal(path, fieldsPath(false)) || slices.Equal(path, fieldsPath(true))
}

func (e *Editor) fields(isDetail bool) Fields {
	switch {
	case !isDetail:
		return e.site.Fields
	case e.site.Detail != nil:
		return e.site.Detail.Fields
	}
	return nil
}

// findField looks for a field in the list and on the detail page, which share no name.
func (e *Editor) findField(name string) (_ transform.Field, isDetail bool, _ error) {
	for _, isDetail := range []bool{false, true} {
		if field, exists := e.fields(isDetail).named(name); exists {
			return field, isDetail, nil
		}
	}
	return transform.Field{}, false, fmt.Errorf("there is no field %s", display(name))
}

func (e *Editor) checkNewName(name string) error {
	if !isName(name) {
		return errors.New("a field's name cannot be blank or hold a control character, such as a line break")
	}
	if _, _, err := e.findField(name); err == nil {
		return fmt.Errorf("there is already a field %s; choose another name", display(name))
	}
	return nil
}

// AddField adds a field after the others of the list, or of the detail page.
func (e *Editor) AddField(field transform.Field, isDetail bool) error {
	if err := e.checkNewName(field.Name); err != nil {
		return err
	}
	return e.edit(func(file *document) error {
		file.put(below(fieldsPath(isDetail), field.Name), Fields{field}.encode().Content[1])
		return nil
	})
}

// RenameField renames a field, also where key, track, follow and notify name it.
func (e *Editor) RenameField(from, to string) error {
	_, isDetail, err := e.findField(from)
	if err != nil || from == to {
		return err
	}
	if err := e.checkNewName(to); err != nil {
		return err
	}
	return e.edit(func(file *document) error {
		for _, mention := range mentionsOf(from, file.resolved()) {
			if mention.fromVariable {
				return fmt.Errorf("%s names %s, and cannot be changed since %w", mention.subject(), display(from), errFromVariable)
			}
			file.put(mention.path(), textNode(to))
		}
		file.rename(below(fieldsPath(isDetail), from), to)
		return nil
	})
}

// RemoveField removes a field with its comments, and takes it out of track and notify. The detail page's last field takes
// detail with it. A field that the profile depends on is not removed.
func (e *Editor) RemoveField(name string) error {
	_, isDetail, err := e.findField(name)
	switch isLast := len(e.fields(isDetail)) == 1; {
	case err != nil:
		return err
	case isLast && isDetail:
		return e.SetDetail(nil)
	case isLast:
		return fmt.Errorf("%s is the list's only field; add another one first", display(name))
	}
	return e.edit(func(file *document) error {
		err := file.removeMentions(name)
		file.remove(below(fieldsPath(isDetail), name), dropComments)
		return err
	})
}

// OrderFields puts the fields of the list, or of the detail page, into a new order. Comments move with their fields.
func (e *Editor) OrderFields(names []string, isDetail bool) error {
	current := e.fields(isDetail).names()
	if slices.Equal(names, current) {
		return nil
	}
	if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(current))) {
		return errors.New("the new order must name each field once")
	}
	return e.edit(func(file *document) error {
		file.reorder(fieldsPath(isDetail), names)
		return nil
	})
}

// SetFieldType sets what a field's text is read as.
func (e *Editor) SetFieldType(name string, typ transform.Type) error {
	field, isDetail, err := e.findField(name)
	if typ = cmp.Or(typ, transform.Text); err != nil || typ == cmp.Or(field.Type, transform.Text) {
		return err
	}
	return e.edit(func(file *document) error {
		path := below(fieldsPath(isDetail), name)
		switch rules := file.value(path); {
		case rules.Kind == yaml.ScalarNode && field.JSON != "":
			file.put(path, withKey(mappingOf("json", rules), "type", textNode(string(typ))))
		case rules.Kind == yaml.ScalarNode:
			file.put(path, withKey(mappingOf("css", rules), "type", textNode(string(typ))))
		case typ == transform.Text:
			file.remove(below(path, "type"), keepComments)
		default:
			file.put(below(path, "type"), textNode(string(typ)))
		}
		return nil
	})
}

// SetKey sets key. With no names, pagedrain chooses what tells records apart.
func (e *Editor) SetKey(names []string) error {
	if slices.Equal(names, e.AsWritten().Key) {
		return nil
	}
	return e.edit(func(file *document) error {
		switch path := []string{"key"}; {
		case len(names) == 0:
			file.remove(path, keepComments)
		case len(names) > 1 || file.value(path) != nil && file.value(path).Kind == yaml.SequenceNode:
			file.put(path, inFlow(encode(reflect.ValueOf(names))))
		default:
			file.put(path, textNode(names[0]))
		}
		return nil
	})
}

// SetDetail sets the detail section, or with nil removes it. The fields that go are taken out of track and notify.
func (e *Editor) SetDetail(detail *Detail) error {
	if reflect.DeepEqual(detail, e.AsWritten().Detail) {
		return nil
	}
	var kept Fields
	if detail != nil {
		kept = detail.Fields
	}
	return e.edit(func(file *document) error {
		for _, name := range e.fields(true).names() {
			if _, stays := kept.named(name); stays {
				continue
			}
			if err := file.removeMentions(name); err != nil {
				return err
			}
		}
		path := []string{"detail"}
		switch {
		case detail == nil:
			file.remove(path, dropComments)
		case file.resolved().child("detail").findVariable(func(*node) bool { return true }) != nil:
			return fmt.Errorf("detail cannot be replaced, since a part of %w", errFromVariable)
		default:
			file.put(path, detail.encode())
			if len(kept) > 1 {
				file.reorder(fieldsPath(true), kept.names())
			}
		}
		return nil
	})
}
