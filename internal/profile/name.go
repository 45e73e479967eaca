package profile

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// topLevelEntry matches a line such as "name: shop", also if the space after the colon is missing.
var topLevelEntry = regexp.MustCompile(`(?m)^\x{feff}?["']?(\w+)["']? *:(.*)$`)

// IntendedName returns the name of the site that a profile with mistakes is meant for, as far as that can be told.
func IntendedName(path string) string {
	var text []byte
	if file, err := os.Open(path); err == nil {
		text, _ = io.ReadAll(io.LimitReader(file, maxFileSize)) // a part of the file may still have the name
		_ = file.Close()
	}
	r := &reader{masked: map[position]bool{}}
	if name := cmp.Or(r.read(text, filepath.Dir(path)).Name, nameInLines(string(text))); isName(name) {
		return name
	}
	return fileStem(path)
}

// nameInLines finds the key name line by line, for a file that is not valid YAML, or in which that key is misspelled.
func nameInLines(text string) string {
	for _, entry := range topLevelEntry.FindAllStringSubmatch(text, -1) {
		key, value := entry[1], entry[2]
		meansName := key == "name" || len(whereKeyBelongs(key)) == 0 && closestMatch(key, []string{"name"}) != ""
		var name string
		if meansName && yaml.Load([]byte(value), &name) == nil {
			return name
		}
	}
	return ""
}

// fileStem returns a file's name without its folder and extension. That names a site whose profile has no key name.
func fileStem(path string) string {
	return strings.ToValidUTF8(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "\ufffd")
}
