package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile/span"
)

// Load returns the profile that an argument stands for: an address, or the path of a file.
func Load(argument string) (Profile, error) {
	argument = TidyArgument(argument)
	if strings.Contains(argument, "://") {
		if err := CheckAddress(argument); err != nil {
			return Profile{}, hint.Wrap(err, "give the address as the browser shows it, in quotes, such as 'https://shop.example/catalog'")
		}
		return LoadAddress(argument)
	}
	text, err := Read(argument)
	if err != nil {
		return Profile{}, err
	}
	return Parse(argument, text)
}

// LoadAddress returns the profile of a bare address, as someone has pasted it. It never takes that for a file's path.
func LoadAddress(pasted string) (Profile, error) {
	address := TidyAddress(pasted)
	if err := CheckAddress(address); err != nil {
		return Profile{}, err
	}
	site := ForAddress(withoutNoise(address))
	site.Given = address
	return site, new(span.Tally).Add(address)
}

// Read returns the text of a profile's file, or enough of it for [Parse] to tell that it is too large.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, hint.Wrap(fmt.Errorf("%s is neither a profile nor an address", path), "name a profile's file, or give an address such as https://shop.example/catalog")
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	return text, hint.Wrap(err, "name a profile's YAML file")
}

// Parse reads a profile. Its error lists every mistake, each with its place in the file of that name.
// The name is empty for a text that is in no file.
func Parse(name string, text []byte) (Profile, error) {
	place := cmp.Or(name, "profile")
	if len(text) > MaxFileSize {
		return Profile{}, hint.Wrap(fmt.Errorf("%s is larger than the %d MiB that a profile may have", place, MaxFileSize>>20),
			"check that it is the right file; count addresses as in [1-40], or spread them over several profiles")
	}
	r := &reader{masked: map[position]bool{}}
	p := r.read(text, filepath.Dir(name))
	if err := r.joinProblems(place); err != nil {
		return Profile{}, hint.Wrap(err, "docs/reference/profiles.md lists every key")
	}
	if p.Name = cmp.Or(p.Name, fileStem(name)); p.Name == "" {
		p.Name = NameFor(p.Mask().Hide(p.URL[0])) // the name must not show a credential, nor change with it
	}
	return p, nil
}

// read takes a file through all the steps, and stops early if it has too many mistakes.
func (r *reader) read(text []byte, folder string) (p Profile) {
	defer stopAtTooManyMistakes()
	if root := r.tree(text); root != nil && r.expectMapping(root, "keys with values, such as url: https://shop.example/catalog") {
		for _, address := range root.child("url").texts() {
			address.text = TidyAddress(address.text)
		}
		r.decodeStruct(root, reflect.ValueOf(&p).Elem())
		r.check(&p, root, folder)
		p.Variables = variablesIn(root, secretKeys...)
		p.Credentials = findCredentials(p, root)
	}
	return p
}

// stopAtTooManyMistakes is deferred by a function that reads a file, and then returns what it has read so far.
func stopAtTooManyMistakes() {
	if stop := recover(); stop != nil && stop != (tooManyMistakes{}) {
		panic(stop)
	}
}
