package profile

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// An Editor changes values in a profile's file, and leaves every other byte as it is. Writing the parsed YAML anew would
// lose blank lines, the alignment of comments and the line endings.
//
// A setter changes nothing if it returns an error, or if the value is the same. What it is given is written as plain
// text, so it cannot name a variable, and what a variable holds is never written.
type Editor struct {
	name string
	file document
	site Profile // what file says, with its variables filled in
}

// NewEditor returns an editor for the content of a file, which must be a valid profile. Like [Parse], it reads the
// variables and the login file that the content names, so content from a request has to be checked first.
func NewEditor(name string, content []byte) (*Editor, error) {
	site, err := Parse(name, content)
	if err != nil {
		return nil, err
	}
	file, err := decodeDocument(content)
	return &Editor{name, file, site}, err
}

// Text returns the profile as it is now, in UTF-8.
func (e *Editor) Text() string { return e.file.text }

// Bytes returns the profile as it is now, in the file's encoding.
func (e *Editor) Bytes() ([]byte, error) {
	return e.file.encoding.NewEncoder().Bytes([]byte(e.file.text))
}

// AsWritten returns the profile for a form to show. A text keeps its ${NAME}, any other value from a variable is zero,
// and no name is made up. A setter that is given such a value back leaves it alone.
func (e *Editor) AsWritten() (p Profile) {
	root := e.file.resolved()
	root.hideVariables()
	defer stopAtTooManyMistakes() // ${NAME} is a mistake wherever it is not a text
	(&reader{}).decodeStruct(root, reflect.ValueOf(&p).Elem())
	return p
}

func (n *node) hideVariables() {
	n.text = n.asWritten()
	for _, child := range n.children {
		child.hideVariables()
	}
}

func (n *node) asWritten() string {
	if n.fromVariable {
		return n.written
	}
	return n.text
}

// edit applies a change to a copy of the file, and keeps the copy if it is a valid profile.
func (e *Editor) edit(change func(file *document) error) error {
	file := e.file
	if err := change(&file); err != nil || file.text == e.file.text {
		return err
	}
	site, err := Parse(e.name, []byte(file.text))
	if err != nil {
		return fmt.Errorf("the profile would not load: %w", err)
	}
	e.file.text, e.site = file.text, site
	return nil
}

var (
	errFromVariable     = errors.New("it comes from a variable")
	errPausedByVariable = fmt.Errorf("paused cannot be changed here, since %w", errFromVariable)
)

// setText sets the text at a path. The text "" removes the key.
func (d *document) setText(text string, path ...string) error {
	old, exists := d.resolved().follow(path)
	switch {
	case exists && old.asWritten() == text:
	case exists && old.fromVariable && strings.Contains(text, "${"):
		// Someone has changed the text around a variable, and would not expect the variable to become plain text.
		return fmt.Errorf("%s cannot be changed here, since %w; edit the profile as YAML", old.subject(), errFromVariable)
	case text == "":
		d.remove(path, keepComments)
	default:
		d.put(path, textNode(text))
	}
	return nil
}

// SetName sets name. Here and in the other setters of a text, "" removes the key.
func (e *Editor) SetName(name string) error {
	return e.edit(func(file *document) error { return file.setText(name, "name") })
}

// SetFiles sets files.
func (e *Editor) SetFiles(folder string) error {
	return e.edit(func(file *document) error { return file.setText(folder, "files") })
}

// SetSchedule sets schedule and timezone.
func (e *Editor) SetSchedule(schedule, timezone string) error {
	return e.edit(func(file *document) error {
		if err := file.setText(schedule, "schedule"); err != nil {
			return err
		}
		return file.setText(timezone, "timezone")
	})
}

// SetPaused adds paused: true, or removes that key.
func (e *Editor) SetPaused(paused bool) error {
	return e.edit(func(file *document) error {
		switch old := file.resolved().child("paused"); {
		case paused == e.site.Paused:
		case old != nil && old.fromVariable:
			return errPausedByVariable
		case paused:
			file.put([]string{"paused"}, plainNode("true"))
		default:
			file.remove([]string{"paused"}, keepComments)
		}
		return nil
	})
}
