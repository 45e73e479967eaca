package profile

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The last good version of a profile with mistakes goes on running, so such a profile has to be pausable too.

// WithPaused returns the content of a profile's file with paused: true, or without it.
// A profile with mistakes can be paused, but not resumed.
func WithPaused(name string, content []byte, paused bool) ([]byte, error) {
	editor, err := NewEditor(name, content)
	switch {
	case err != nil && paused:
		return pauseDespiteMistakes(content)
	case err != nil:
		return nil, errors.New("the profile has mistakes; mend them first")
	}
	if err := editor.SetPaused(paused); err != nil {
		return nil, err
	}
	return editor.Bytes()
}

// pausedLine captures the value of paused, in a file that need not be valid YAML.
var pausedLine = regexp.MustCompile(`(?m)^paused: +(\S+).*\n?`)

func pauseDespiteMistakes(content []byte) ([]byte, error) {
	text, err := DecodeText(content)
	if err != nil || saysPaused(text) {
		return content, err
	}
	file := document{text: text}
	r, root := readAsWritten(content)
	isWellFormed := root != nil && root.kind == yaml.MappingNode && len(r.problems) == 0
	switch old := root.child("paused"); {
	case old != nil && old.fromVariable:
		return nil, errPausedByVariable
	case isWellFormed:
		file.put([]string{"paused"}, plainNode("true"))
	default:
		file.text = strings.TrimRight(pausedLine.ReplaceAllString(text, ""), "\r\n") + "\npaused: true\n"
	}
	if !saysPaused(file.text) {
		return nil, errors.New("the profile has mistakes that hide paused: true; mend them first")
	}
	return EncodeLike(content, file.text)
}

// IntendsPause reports whether a profile with mistakes says paused: true.
func IntendsPause(path string) bool {
	_, content := readIntended(path)
	text, _ := DecodeText(content) // what is no text says nothing
	return saysPaused(text)
}

func saysPaused(text string) bool {
	_, root := readAsWritten([]byte(text))
	value := textOf(root.child("paused"))
	if line := pausedLine.FindStringSubmatch(text); value == "" && line != nil {
		value = line[1]
	}
	paused, _ := parseBool(value)
	return paused
}
