package pagedrain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// A Row is a record: a JSON object that keeps the order of its columns and every digit of its numbers. It is immutable,
// and may be kept. The zero value has no columns.
//
// A row from [Client.Records] ends with the columns _key, which identifies the record across runs, _url, which is its
// list's address, _first_seen and _last_seen.
type Row struct{ object string }

// Columns returns the names of the row's columns, in order. Other rows of the site may have others.
func (r Row) Columns() (names []string) {
	for name := range r.parsed().ForEach {
		names = append(names, name.Str)
	}
	return names
}

// Text returns a column's value as text: a string as it is, and any other value as its JSON.
// It returns "" if the value is null or the row has no such column.
func (r Row) Text(column string) string {
	switch value := r.find(column); value.Type {
	case gjson.Null:
		return ""
	case gjson.String:
		return value.Str
	default:
		return value.Raw
	}
}

// Value returns a column's value: a string, a [json.Number], a bool, a []any or a map[string]any.
// It returns nil if the value is null or the row has no such column.
func (r Row) Value(column string) (value any) {
	_ = decode(r.find(column).Raw, &value) // a row is valid JSON, so this fails only for a column that is missing
	return value
}

// Decode stores the row in a struct or a map, as [json.Unmarshal] does, but a number in an any becomes a [json.Number].
func (r Row) Decode(into any) error { return decode(r.String(), into) }

// String returns the row as JSON.
func (r Row) String() string { return cmp.Or(r.object, "{}") }

// MarshalJSON returns the row as JSON.
func (r Row) MarshalJSON() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalJSON sets the row to a JSON object, such as a line of an export.
func (r *Row) UnmarshalJSON(text []byte) error {
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return err
	}
	switch object := compact.String(); {
	case object == "null": // by the convention of encoding/json, this changes nothing
	case object[0] != '{':
		return errors.New("a row must be a JSON object")
	default:
		r.object = object
	}
	return nil
}

func (r Row) parsed() gjson.Result { return gjson.Parse(r.String()) }

// find compares whole names, because gjson would take a name with a dot or a star for a path.
func (r Row) find(column string) gjson.Result {
	for name, value := range r.parsed().ForEach {
		if name.Str == column {
			return value
		}
	}
	return gjson.Result{}
}

func decode(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}
