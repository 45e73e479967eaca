package profile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A key is a struct's field under its name in YAML.
type key struct {
	name     string
	index    []int
	typ      reflect.Type
	optional bool
	words    []string // all that it may hold, if that is limited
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

// sectionOf returns the struct whose keys a value of the type has, or each entry of it, or nil.
func sectionOf(typ reflect.Type) reflect.Type {
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
		typ = typ.Elem()
	}
	if typ.Kind() != reflect.Struct {
		return nil
	}
	return typ
}

// homesOf says where in a profile a key is right.
func homesOf(name string) (homes []string) {
	var visit func(section reflect.Type, path, home string)
	visit = func(section reflect.Type, path, home string) {
		for _, k := range keysOf(section) {
			if k.name == name && !slices.Contains(homes, home) {
				homes = append(homes, home)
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
	return homes
}

// usualNames are what other tools call a key or a word.
var usualNames = [][2]string{
	{"selector", "css"}, {"pattern", "regex"}, {"multiple", "all"}, {"language", "locale"}, {"lang", "locale"},
	{"string", "text"}, {"str", "text"}, {"float", "number"}, {"decimal", "number"}, {"price", "money"}, {"null", "none"},
}

// nearest returns the choice that a text was most likely meant to be, or "".
func nearest(text string, choices []string) (best string) {
	const longest = 64
	if len(text) > 4*longest {
		return ""
	}
	simplify := func(s string) string { return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(s), "-", "_")) }
	text = simplify(text)
	typed := []rune(text)
	least := min(max(len(typed)/3, 1), 3) + 1
	for _, choice := range choices {
		if right := []rune(simplify(choice)); len(right) <= longest {
			if edits := editsBetween(typed, right); edits < least && edits < len(typed) {
				best, least = choice, edits
			}
		}
	}
	for _, choice := range choices {
		related := len(text) >= 3 && len(choice) >= 3 && (strings.HasPrefix(text, choice) || strings.HasPrefix(choice, text))
		if best == "" && (related || slices.Contains(usualNames, [2]string{text, choice})) {
			best = choice
		}
	}
	return best
}

// editsBetween counts the characters to add, drop, change or swap with their neighbour.
func editsBetween(a, b []rune) int {
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			if i == 0 || j == 0 {
				edits[i][j] = i + j
				continue
			}
			changed := edits[i-1][j-1]
			if a[i-1] != b[j-1] {
				changed++
			}
			edits[i][j] = min(changed, edits[i-1][j]+1, edits[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				edits[i][j] = min(edits[i][j], edits[i-2][j-2]+1)
			}
		}
	}
	return edits[len(a)][len(b)]
}

// advice is the end of a message about a word that is none of the choices.
func advice(text string, choices []string) string {
	const mostListed = 24
	if meant := nearest(text, choices); meant != "" {
		return "did you mean " + show(meant) + "?"
	}
	if len(choices) > mostListed {
		choices = append(slices.Clip(choices[:mostListed]), "another")
	}
	return "write " + either(choices)
}
