package dataset

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A row is a JSON object without its closing brace.
type row []byte

// The fields that pagedrain adds to a record, without their underscore.
var added = []string{"key", "url", "first_seen", "last_seen", "change", "previous", "site"}

// ownName gives a site's field one more underscore if it would be taken for one of ours.
func ownName(name string, more ...string) string {
	if bare := strings.TrimLeft(name, "_"); bare != name && (slices.Contains(added, bare) || slices.Contains(more, bare)) {
		return "_" + name
	}
	return name
}

// rowOf begins a row with a record's own fields. more are further names that we will add, as in added.
func rowOf(fields string, more ...string) row {
	r := append(make(row, 0, len(fields)+256), '{')
	if strings.HasPrefix(fields, `{"`) && strings.HasSuffix(fields, "}") && !strings.Contains(fields, `"_`) && !strings.Contains(fields, `"\u005`) {
		return append(r, fields[1:len(fields)-1]...) // no name can be one of ours
	}
	gjson.Parse(fields).ForEach(func(key, value gjson.Result) bool {
		r.add(ownName(key.Str, more...), value.Raw)
		return true
	})
	return r
}

func (r *row) add(name, raw string) {
	if len(*r) > 1 {
		*r = append(*r, ',')
	}
	*r = append(append(jsonpath.AppendQuoted(*r, name), ':'), raw...)
}

func (r *row) text(name, text string) {
	r.add(name, "")
	*r = jsonpath.AppendQuoted(*r, text)
}

func (r *row) time(name string, milliseconds int64) {
	r.add(name, `"`)
	*r = append(time.UnixMilli(milliseconds).UTC().AppendFormat(*r, time.RFC3339), '"')
}

func (r row) String() string { return string(append(r, '}')) }
