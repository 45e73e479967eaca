package profile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A key is a struct's field under its name in YAML.
type key struct {
	name     string
	index    []int
	typ      reflect.Type
	optional bool
	words    []string // the allowed values, if it is an enumeration
}

func keysOf(structure reflect.Type) (keys []key) {
	for _, field := range reflect.VisibleFields(structure) {
		if name, options, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
			keys = append(keys, key{name, field.Index, field.Type, options == "omitempty", wordsOf(field)})
		}
	}
	return keys
}

func namesOf(keys []key) (names []string) {
	for _, k := range keys {
		names = append(names, k.name)
	}
	return names
}

// wordsOf returns the words that a field is limited to by its type, or by a words tag.
func wordsOf(field reflect.StructField) []string {
	switch field.Type {
	case reflect.TypeFor[Refresh]():
		return words(Always, Changed, New)
	case reflect.TypeFor[transform.Type]():
		return words(transform.Types...)
	case reflect.TypeFor[cards.LineKind]():
		return words(cards.BrokenLine, cards.PreformattedLine)
	case reflect.TypeFor[recipe.Unit]():
		return words(recipe.ByPage, recipe.ByOffset, recipe.ByEnd)
	case reflect.TypeFor[recipe.Opening]():
		return words(recipe.Omit, recipe.Null)
	case reflect.TypeFor[recipe.Conversion]():
		return words(recipe.Conversions[1:]...)
	}
	return strings.Fields(field.Tag.Get("words"))
}

func words[Word ~string](all ...Word) (texts []string) {
	for _, word := range all {
		texts = append(texts, string(word))
	}
	return texts
}

// sectionOf returns the struct type behind any pointers and slices, or nil if there is none.
func sectionOf(typ reflect.Type) reflect.Type {
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
		typ = typ.Elem()
	}
	if typ.Kind() != reflect.Struct {
		return nil
	}
	return typ
}

// whereKeyBelongs lists the sections of a profile that have a key of this name, in words such as "under detail".
func whereKeyBelongs(name string) (sections []string) {
	var visit func(section reflect.Type, path, where string)
	visit = func(section reflect.Type, path, where string) {
		for _, k := range keysOf(section) {
			if k.name == name && !slices.Contains(sections, where) {
				sections = append(sections, where)
			}
		}
		for _, k := range keysOf(section) {
			if k.typ == reflect.TypeFor[Fields]() {
				visit(sectionOf(k.typ), "", "in a field")
			} else if inner := sectionOf(k.typ); inner != nil {
				visit(inner, path+k.name+".", "under "+path+k.name)
			}
		}
	}
	visit(reflect.TypeFor[Profile](), "", "at the top level")
	return sections
}
