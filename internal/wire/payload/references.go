package payload

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// In React's rows, a string that starts with a dollar sign stands for something else:
//
//	"$1f"  "$@1f"  "$L1f"       row 1f: as it is, as a promise, as a lazy element
//	"$Q1f"  "$W1f"              row 1f, which has the pairs of a Map or the members of a Set
//	"$1f:items:0:town"          a value inside row 1f; React sends an object that occurs twice only once
//	"$$5"                       the text "$5"
//	"$D2026-03-01…"  "$n12"     a date; a big integer
//	"$undefined"  "$NaN"  "$-0" and the other values that JSON lacks
//
// The rest, such as symbols and references to code, are no data and stay as they are.
var referencePattern = regexp.MustCompile(`(?s)^\$[@LQW]?([0-9a-f]+)(:.*)?$`)

// A node is a value in a row. Its members are parsed once, when they are first needed.
type node struct {
	gjson.Result
	isText  bool // it is a text row, in which a dollar sign is only that
	entered bool // the expansion is inside it, so a reference to it closes a cycle

	keys    []string // in order; those of an array are its indexes
	members map[string]*node
}

func (n *node) parseMembers() {
	if n.members != nil || n.Type != gjson.JSON {
		return
	}
	n.members = map[string]*node{}
	n.ForEach(func(key, value gjson.Result) bool {
		name := key.Str
		if n.IsArray() {
			name = strconv.Itoa(len(n.keys))
		}
		if n.members[name] == nil {
			n.keys = append(n.keys, name)
			n.members[name] = &node{Result: value}
		}
		return true
	})
}

// An element is sent as ["$", type, key, props], while a path goes through it by these names.
var elementIndexes = map[string]string{"type": "1", "key": "2", "props": "3"}

// member returns the value under a key or an index, or nil.
func (n *node) member(key string) *node {
	n.parseMembers()
	if index, ok := elementIndexes[key]; ok && n.IsArray() {
		key = index
	}
	return n.members[key]
}

// An expansion writes rows as plain JSON, with each reference replaced by the value that it stands for.
type expansion struct {
	output
	rows map[string]*node
}

// expandRows returns an object of the rows with these ids. A reference that closes a cycle becomes null.
func expandRows(ids []string, rows map[string]*node) (string, error) {
	e := &expansion{output{budget: maxExpansion}, rows}
	for _, row := range rows {
		e.budget += len(row.Raw)
	}
	var document jsonpath.Object
	for _, id := range ids {
		e.out = e.out[:0]
		e.write(rows[id])
		row := string(e.out)
		switch {
		case e.err != nil:
			return "", e.err
		case jsonpath.TooDeep(row):
			return "", errTooDeep
		}
		document.Add(id, row)
	}
	return document.String(), nil
}

func (e *expansion) write(n *node) {
	switch target := e.resolve(n); {
	case target == nil:
		e.emit(n.Raw) // a reference to a module or an error, which are no data rows
	case target.isText || !strings.Contains(target.Raw, `"$`):
		e.emit(target.Raw)
	case target.Type == gjson.String:
		e.emit(plainValue(target.Result))
	case e.enter(&target.entered):
		e.writeMembers(target)
		e.leave(&target.entered)
	default:
		e.emit("null")
	}
}

func (e *expansion) writeMembers(n *node) {
	n.parseMembers()
	e.emitMembers(n.IsObject(), len(n.keys), func(i int) {
		if n.IsObject() {
			e.emit(jsonpath.Quote(n.keys[i]) + ":")
		}
		e.write(n.members[n.keys[i]])
	})
}

// resolve returns the node that a reference leads to, or nil if it leads nowhere. Any other node is returned as it is.
func (e *expansion) resolve(n *node) *node {
	if n == nil || n.isText {
		return n
	}
	reference := referencePattern.FindStringSubmatch(n.Str)
	if reference == nil {
		return n
	}
	if e.spend(referenceCost + len(n.Raw)); !e.enter(&n.entered) {
		return nil
	}
	defer e.leave(&n.entered)
	target := e.resolve(e.rows[reference[1]])
	for _, key := range strings.Split(reference[2], ":")[1:] {
		if target != nil {
			target = e.resolve(target.member(key))
		}
	}
	return target
}

// plainValue returns the JSON for a string that is no reference.
func plainValue(text gjson.Result) string {
	switch text.Str {
	case "$undefined", "$NaN", "$Infinity", "$-Infinity":
		return "null"
	case "$-0":
		return "0"
	}
	switch {
	case strings.HasPrefix(text.Raw, `"$$`):
		return `"` + text.Raw[len(`"$`):]
	case strings.HasPrefix(text.Raw, `"$D`), strings.HasPrefix(text.Raw, `"$n`):
		return `"` + text.Raw[len(`"$D`):]
	}
	return text.Raw
}
