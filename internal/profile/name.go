package profile

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// topLevelEntry matches a line such as "name: shop", also if the space after the colon is missing.
var topLevelEntry = regexp.MustCompile(`(?m)^\x{feff}?["']?(\w+)["']? *:(.*)$`)

// IntendedName returns the name of the site that a profile with mistakes is meant for, as far as that can be told.
func IntendedName(path string) string {
	intended, text := readIntended(path)
	if name := cmp.Or(intended.Name, nameInLines(string(text))); isName(name) {
		return name
	}
	return fileStem(path)
}

// IntendedLogin returns the path of the login that a profile names, even if it has mistakes, or "".
func IntendedLogin(path string) string {
	intended, _ := readIntended(path)
	return intended.Auth
}

// readIntended returns as much of a profile as can be read.
func readIntended(path string) (_ Profile, text []byte) {
	text, _ = Read(path) // a part of the file is better than none
	text = text[:min(len(text), MaxFileSize)]
	r := &reader{masked: map[position]bool{}}
	return r.read(text, filepath.Dir(path)), text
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
	if path == "" {
		return "" // and not the dot that Base gives
	}
	return strings.ToValidUTF8(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "\ufffd")
}
