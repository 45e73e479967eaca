package profile

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A decoder is a type with a YAML form of its own. It is never given an empty value.
type decoder interface{ decode(*reader, *node) }

// decode fills a value from a node. The parts of the node that have mistakes are reported and left out.
func (r *reader) decode(n *node, into reflect.Value) {
	if !r.expectValue(n) {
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
		example := "{" + strings.Join(names[:min(len(names), 2)], ": …, ") + ": …}"
		if r.expectMapping(n, "keys with values, such as "+example) {
			r.decodeStruct(n, into)
		}
	case reflect.Map:
		if r.checkEntryCount(n) {
			r.decodeTable(n, into, false)
		}
	case reflect.Slice:
		if r.checkEntryCount(n) {
			r.decodeList(n, into)
		}
	case reflect.Bool:
		on, ok := parseBool(n.text)
		into.SetBool(on)
		if !ok {
			r.reject(n, "%s cannot be %s; write true or false", n.subject(), n.shown())
		}
	case reflect.Int, reflect.Int64:
		number, err := strconv.ParseInt(n.text, 10, into.Type().Bits())
		into.SetInt(number)
		if err != nil {
			r.reject(n, "%s cannot be %s; write a whole number", n.subject(), n.shown())
		}
	default:
		if r.expectText(n) {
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
	if n.usable() && slices.Contains(choices, n.text) {
		into.SetString(n.text)
	} else {
		r.reject(n, "%s cannot be %s; %s", n.subject(), n.shown(), suggest(n.written, choices))
	}
}

func (r *reader) decodeList(n *node, into reflect.Value) {
	if n.kind != yaml.SequenceNode {
		r.reject(n, "%s takes a list; put […] around its entries", n.subject())
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(n.children), len(n.children)))
	for i, entry := range n.children {
		r.decode(entry, into.Index(i))
	}
}

// decodeTable fills a map of strings. A value may be the empty string, and with takesNull, null stands for that too.
func (r *reader) decodeTable(n *node, into reflect.Value, takesNull bool) {
	if !r.expectValue(n) || !r.expectMapping(n, "keys with values, such as {a: b}") {
		return
	}
	table := map[string]string{}
	for _, entry := range r.entries(n, nil) {
		isAllowedNull := takesNull && entry.null && !entry.isLostToComment()
		if isAllowedNull || entry.isEmptyText() {
			table[entry.key] = ""
		} else if r.expectValue(entry) && r.expectText(entry) {
			table[entry.key] = entry.text
		}
	}
	into.Set(reflect.ValueOf(table))
}

// patternKeys are the keys whose values are selectors or regular expressions.
var patternKeys = []string{"card", "click", "link", "css", "without", "regex", "fill", "select", "wait", "logged_in"}

// decodeStruct fills a struct from a mapping. An empty string is a mistake, except for the few keys listed here.
func (r *reader) decodeStruct(n *node, into reflect.Value) {
	keys := keysOf(into.Type())
	names := namesOf(keys)
	for _, entry := range r.entries(n, names) {
		if !slices.Contains(names, entry.key) && !r.correctUnknownKey(entry, names) {
			continue
		}
		k := keys[slices.Index(names, entry.key)]
		field := into.FieldByIndex(k.index)
		entry.required = !k.optional
		switch section := into.Addr().Interface(); {
		case len(k.words) > 0 && (entry.written != "" || len(entry.children) > 0):
			r.decodeWord(entry, field, k.words)
		case is[transform.Field](section) && entry.key == "map":
			r.decodeTable(entry, field, true)
		case is[transform.Field](section) && entry.key == "default" && entry.isEmptyText():
			field.Set(reflect.ValueOf(new("")))
		case is[Step](section) && entry.key == "value" && entry.isEmptyText(): // clears the input
		case is[cards.Field](section) && field.Kind() == reflect.String && entry.isEmptyText(): // no label, or the card itself as the place
		case is[recipe.Recipe](section) && entry.key == "columns" && entry.isFilledList():
			field.Set(reflect.ValueOf(r.columns(entry)))
		case slices.Contains(patternKeys, entry.key) && !r.expectIntactPattern(entry):
		default:
			r.decode(entry, field)
		}
	}
}

func is[Section any](pointer any) bool {
	_, ok := pointer.(*Section)
	return ok
}

// columns reads a list of column names, in which "" leaves a column unnamed.
func (r *reader) columns(n *node) []string {
	names := make([]string, len(n.children))
	for i, entry := range n.children {
		if !entry.isEmptyText() {
			r.decode(entry, reflect.ValueOf(&names[i]).Elem())
		}
	}
	return names
}

// correctUnknownKey reports a key that is none of the names. If it looks like a typo for one of them, the entry is
// renamed and the result is true. That way the right key is not reported as missing too, and its value is still checked.
func (r *reader) correctUnknownKey(entry *node, names []string) bool {
	name, meant, sections := display(entry.key), closestMatch(entry.key, names), whereKeyBelongs(entry.key)
	switch {
	case missingSpace.MatchString(entry.key):
		meant = ""
		r.reportKey(entry, spaceAfterColon)
	case meant != "" && len(sections) > 0:
		r.reportKey(entry, "there is no key %s here; did you mean %s? %s belongs %s", name, meant, name, joinWithOr(sections))
	case meant != "":
		r.reportKey(entry, "there is no key %s; did you mean %s?", name, meant)
	case len(sections) > 0:
		r.reportKey(entry, "there is no key %s here; it belongs %s", name, joinWithOr(sections))
	default:
		r.reportKey(entry, "there is no key %s; the keys here are %s", name, strings.Join(names, ", "))
	}
	if meant == "" {
		// The entry may have been meant for a key that now seems missing. At the top level that is too unlikely.
		entry.parent.hasUnreadEntries = entry.parent.hasUnreadEntries || entry.parent.parent != nil
		return false
	} else if entry.parent.child(meant) != nil {
		return false
	}
	// The correction is only a guess, so the entry is checked further only if it has keys or entries to bear it out.
	entry.broken = entry.broken || entry.kind == yaml.ScalarNode || len(sections) > 0
	entry.key = meant
	return true
}

// entries returns the entries of a mapping, whose known keys are the names, or nil for any.
// It reports and drops the false entries that YAML makes inside {…}: of {css: h2, h3} it makes a key h3 with no value.
func (r *reader) entries(n *node, names []string) []*node {
	var kept []*node
	for i, entry := range n.children {
		beforeColon, _, _ := strings.Cut(entry.key, ":")
		startsWithKey := names == nil && i == 0 || slices.Contains(names, beforeColon)
		switch {
		case !entry.keyOnly || slices.Contains(names, entry.key):
			kept = append(kept, entry)
		case startsWithKey && missingSpace.MatchString(entry.key):
			n.hasUnreadEntries = true
			r.reportAt(position{entry.keyAt.line, entry.keyAt.column + len([]rune(beforeColon))}, spaceAfterColon)
		case len(kept) > 0 && kept[len(kept)-1].plain && !kept[len(kept)-1].null:
			r.reject(kept[len(kept)-1], "inside {…} a comma ends the value, which leaves %s over; put the value in quotes", display(entry.key))
		default:
			n.hasUnreadEntries = true
			r.reportKey(entry, "%s has no value; inside {…} write key: value, and put quotes around a text with a comma", display(entry.key))
		}
	}
	n.children = kept
	return kept
}
