package profile

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A decoder is a type that is written in a form of its own. It is given no empty value.
type decoder interface{ decode(*reader, *node) }

// decode fills a value from a node, as far as the node is right.
func (r *reader) decode(n *node, into reflect.Value) {
	if !r.hasValue(n) {
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if own, ok := reflect.TypeAssert[decoder](into.Addr()); ok {
		own.decode(r, n)
		return
	}
	switch into.Kind() {
	case reflect.Struct:
		names := namesOf(keysOf(into.Type()))
		if r.isMapping(n, "keys with values, such as {"+strings.Join(names[:min(len(names), 2)], ": …, ")+": …}") {
			r.decodeStruct(n, into)
		}
	case reflect.Map:
		if r.isFew(n) {
			r.decodeTable(n, into, false)
		}
	case reflect.Slice:
		if r.isFew(n) {
			r.decodeList(n, into)
		}
	case reflect.Bool:
		on, ok := parseBool(n.text)
		into.SetBool(on)
		if !ok {
			r.refuse(n, "%s cannot be %s; write true or false", n.subject(), n.shown())
		}
	case reflect.Int, reflect.Int64:
		number, err := strconv.ParseInt(n.text, 10, into.Type().Bits())
		into.SetInt(number)
		if err != nil {
			r.refuse(n, "%s cannot be %s; write a whole number", n.subject(), n.shown())
		}
	default:
		if r.isText(n) {
			into.SetString(n.text)
		}
	}
}

func parseBool(text string) (on, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func (r *reader) decodeWord(n *node, into reflect.Value, choices []string) {
	if n.sound() && slices.Contains(choices, n.text) {
		into.SetString(n.text)
	} else {
		r.refuse(n, "%s cannot be %s; %s", n.subject(), n.shown(), advice(n.written, choices))
	}
}

func (r *reader) decodeList(n *node, into reflect.Value) {
	if n.kind != yaml.SequenceNode {
		r.refuse(n, "%s takes a list; put […] around its entries", n.subject())
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(n.children), len(n.children)))
	for i, entry := range n.children {
		r.decode(entry, into.Index(i))
	}
}

// decodeTable fills a map of texts, which may be empty ones.
func (r *reader) decodeTable(n *node, into reflect.Value, takesNull bool) {
	if !r.hasValue(n) || !r.isMapping(n, "keys with values, such as {a: b}") {
		return
	}
	table := map[string]string{}
	for _, entry := range r.entries(n, nil) {
		if entry.null && takesNull && (entry.written != "" || !entry.beforeHash) || entry.isEmptyText() {
			table[entry.key] = ""
		} else if r.hasValue(entry) && r.isText(entry) {
			table[entry.key] = entry.text
		}
	}
	into.Set(reflect.ValueOf(table))
}

func (r *reader) decodeStruct(n *node, into reflect.Value) {
	keys := keysOf(into.Type())
	names := namesOf(keys)
	for _, entry := range r.entries(n, names) {
		if !slices.Contains(names, entry.key) && !r.placeUnknown(entry, names) {
			continue
		}
		k := keys[slices.Index(names, entry.key)]
		field := into.FieldByIndex(k.index)
		entry.needed = !k.optional
		switch section := into.Addr().Interface(); {
		case len(k.words) > 0 && (entry.written != "" || len(entry.children) > 0):
			r.decodeWord(entry, field, k.words)
		case is[transform.Field](section) && entry.key == "map":
			r.decodeTable(entry, field, true)
		case is[transform.Field](section) && entry.key == "default" && entry.isEmptyText():
			field.Set(reflect.ValueOf(new("")))
		case is[Step](section) && entry.key == "value" && entry.isEmptyText(): // which clears a field
		case is[cards.Field](section) && field.Kind() == reflect.String && entry.isEmptyText(): // a label, or the card itself
		case is[recipe.Recipe](section) && entry.key == "columns" && entry.kind == yaml.SequenceNode && len(entry.children) > 0:
			field.Set(reflect.ValueOf(r.columns(entry)))
		case slices.Contains([]string{"card", "click", "link", "css", "regex", "fill", "select", "wait", "logged_in"}, entry.key) && !r.isWholePattern(entry):
		default:
			r.decode(entry, field)
		}
	}
}

func is[Section any](pointer any) bool {
	_, ok := pointer.(*Section)
	return ok
}

// columns reads the names of columns, of which some may have none.
func (r *reader) columns(n *node) []string {
	names := make([]string, len(n.children))
	for i, entry := range n.children {
		if !entry.isEmptyText() {
			r.decode(entry, reflect.ValueOf(&names[i]).Elem())
		}
	}
	return names
}

// placeUnknown notes a key that is none of names. If it is a slip for one of them, it gives the entry that name, so
// that the key is not missed as well and what it holds is still checked.
func (r *reader) placeUnknown(entry *node, names []string) bool {
	name, meant, homes := show(entry.key), nearest(entry.key, names), homesOf(entry.key)
	switch {
	case unspaced.MatchString(entry.key):
		meant = ""
		r.complainOfKey(entry, spaceAfterColon)
	case meant != "" && len(homes) > 0:
		r.complainOfKey(entry, "there is no key %s here; did you mean %s? %s belongs %s", name, meant, name, either(homes))
	case meant != "":
		r.complainOfKey(entry, "there is no key %s; did you mean %s?", name, meant)
	case len(homes) > 0:
		r.complainOfKey(entry, "there is no key %s here; it belongs %s", name, either(homes))
	default:
		r.complainOfKey(entry, "there is no key %s; the keys here are %s", name, strings.Join(names, ", "))
	}
	if meant == "" {
		// At the top level there is too much else that it may have been.
		entry.parent.strays = entry.parent.strays || entry.parent.parent != nil
		return false
	} else if entry.parent.child(meant) != nil {
		return false
	}
	// A guess is too weak to judge a single value by.
	entry.broken = entry.broken || entry.kind == yaml.ScalarNode || len(homes) > 0
	entry.key = meant
	return true
}

// entries returns those of a mapping, without the pieces that YAML cut off a value inside {…}.
func (r *reader) entries(n *node, names []string) []*node {
	var whole []*node
	for i, entry := range n.children {
		switch {
		case !entry.bare || slices.Contains(names, entry.key):
			whole = append(whole, entry)
		case unspaced.MatchString(entry.key) && (names == nil && i == 0 || slices.Contains(names, entry.key[:strings.Index(entry.key, ":")])):
			n.strays = true
			r.note(place{entry.keyAt.line, entry.keyAt.column + len([]rune(entry.key[:strings.Index(entry.key, ":")]))}, spaceAfterColon)
		case len(whole) > 0 && whole[len(whole)-1].plain && !whole[len(whole)-1].null:
			r.refuse(whole[len(whole)-1], "inside {…} a comma ends the value, which leaves %s over; put the value in quotes", show(entry.key))
		default:
			n.strays = true
			r.complainOfKey(entry, "%s has no value; inside {…} write key: value, and put quotes around a text with a comma", show(entry.key))
		}
	}
	n.children = whole
	return whole
}

func (n *node) isEmptyText() bool {
	return n.sound() && n.kind == yaml.ScalarNode && !n.null && n.text == ""
}

// hasValue refuses an empty value, and reports whether there is one to go on with.
func (r *reader) hasValue(n *node) bool {
	cure := "give it a value, or leave it out"
	if n.needed {
		cure = "give it a value"
	}
	switch {
	case n.null && n.written == "" && n.beforeHash:
		r.note(place{n.origin.line, len(r.line(n.origin.line)) - len(skipBlanks(r.from(n.origin))) + 1}, hashComment)
		n.broken = true
	case n.null && n.written != "":
		r.refuse(n, "%s is empty, as YAML takes %s without quotes for no value; %s", n.subject(), n.shown(), cure)
	case n.secret && n.text == "":
		r.refuse(n, "%s is empty, as %s is in the environment; %s", n.subject(), n.shown(), cure)
	case n.text == "" && len(n.children) == 0 && n.sound():
		n.broken = true
		if !n.strays {
			r.complainOfKey(n, "%s is empty; %s", n.subject(), cure)
		}
	}
	return n.sound()
}

func (r *reader) isMapping(n *node, wanted string) bool {
	switch {
	case n.kind == yaml.MappingNode:
	case n.plain && unspaced.MatchString(n.written):
		r.refuse(n, spaceAfterColon)
	default:
		r.refuse(n, "%s takes %s", n.subject(), wanted)
	}
	return n.sound()
}

func (r *reader) isText(n *node) bool {
	switch {
	case n.kind == yaml.ScalarNode:
	case n.flow && n.kind == yaml.SequenceNode && len(n.children) == 1:
		r.refuse(n, takenForList)
	case n.flow:
		r.refuse(n, "%s takes one text, not %s; put quotes around a text that starts with [ or {", n.subject(), n.shown())
	default:
		r.refuse(n, "%s takes one text, not %s", n.subject(), n.shown())
	}
	return n.sound()
}

// CSS takes these characters for letters, so such a selector compiles and finds nothing.
var (
	curlyInSelector    = regexp.MustCompile(`\[[^\]'"]*=\s*[“”„‘’‚]`)
	oddSpaceInSelector = regexp.MustCompile(`^[^'"]*[^\PZ ]`)
)

// isWholePattern refuses a selector or a regular expression that is valid, but not what was typed or meant.
func (r *reader) isWholePattern(n *node) bool {
	switch {
	case n.beforeHash && !n.null:
		r.refuse(n, hashComment)
	case n.doubleQuoted && strings.Contains(n.written, "\b"):
		r.refuse(n, backslashes)
	case n.key == "regex":
	case oddSpaceInSelector.MatchString(n.written):
		r.refuse(n, "the selector holds a no-break or wide space, which CSS takes for a letter; use a plain space")
	case curlyInSelector.MatchString(n.written):
		r.refuse(n, `CSS takes curly quotes for part of the value; use straight ones, as in [lang="en"]`)
	}
	return n.sound()
}
