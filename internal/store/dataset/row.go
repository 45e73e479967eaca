package dataset

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A row is a JSON object that is being built. It lacks its closing brace.
type row []byte

// reservedNames are the fields that pagedrain adds to a record, without their leading underscore.
var reservedNames = []string{"key", "url", "first_seen", "last_seen", "change", "previous", "site"}

// escapeName adds an underscore to a site's field name that could clash with a reserved one: _key becomes __key, and
// __key becomes ___key.
func escapeName(name string, alsoReserved ...string) string {
	if bare := strings.TrimLeft(name, "_"); bare != name && (slices.Contains(reservedNames, bare) || slices.Contains(alsoReserved, bare)) {
		return "_" + name
	}
	return name
}

// newRow begins a row with a record's own fields, given as a JSON object. alsoReserved extends reservedNames.
func newRow(fields string, alsoReserved ...string) row {
	const metadataBytes = 256 // room for the added fields, so that most rows need one allocation
	r := append(make(row, 0, len(fields)+metadataBytes), '{')
	isCompactObject := strings.HasPrefix(fields, `{"`) && strings.HasSuffix(fields, "}")
	// Only a name that starts with an underscore can clash, and JSON may spell an underscore as \u005f.
	if isCompactObject && !strings.Contains(fields, `"_`) && !strings.Contains(fields, `"\u005`) {
		return append(r, fields[1:len(fields)-1]...)
	}
	gjson.Parse(fields).ForEach(func(key, value gjson.Result) bool {
		r.addJSON(escapeName(key.Str, alsoReserved...), value.Raw)
		return true
	})
	return r
}

func (r *row) addJSON(name, raw string) {
	if len(*r) > 1 {
		*r = append(*r, ',')
	}
	*r = append(append(jsonpath.AppendQuoted(*r, name), ':'), raw...)
}

func (r *row) addString(name, text string) {
	r.addJSON(name, "")
	*r = jsonpath.AppendQuoted(*r, text)
}

func (r *row) addTime(name string, milliseconds int64) {
	r.addJSON(name, `"`)
	*r = append(time.UnixMilli(milliseconds).UTC().AppendFormat(*r, time.RFC3339), '"')
}

func (r row) String() string { return string(append(r, '}')) }
