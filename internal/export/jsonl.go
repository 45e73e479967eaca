// Package export writes published records in the formats that people take them away in.
package export

import (
	"bufio"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/dataset"
	"github.com/pagedrain/pagedrain/internal/jsonpath"
)

// Rows yields the rows to write.
type Rows = iter.Seq2[dataset.Row, error]

// The fields that pagedrain adds to a row, without their underscore.
var added = []string{"key", "url", "first_seen", "last_seen", "change", "previous", "site"}

// JSONLines writes one object a line. With site, each says which site it is from.
func JSONLines(w io.Writer, rows Rows, site bool) error {
	out := bufio.NewWriterSize(w, 1<<16)
	var line []byte
	for row, err := range rows {
		if err != nil {
			return err
		}
		line = append(line[:0], '{')
		add := func(name, raw string) {
			line = append(AppendCompact(append(append(line, jsonpath.Quote(name)...), ':'), raw), ',')
		}
		gjson.Parse(row.Fields).ForEach(func(key, value gjson.Result) bool {
			add(ownName(key.Str), value.Raw)
			return true
		})
		add("_key", jsonpath.Quote(row.Key))
		add("_url", jsonpath.Quote(row.Address))
		add("_first_seen", `"`+row.FirstSeen.Format(time.RFC3339)+`"`)
		add("_last_seen", `"`+row.LastSeen.Format(time.RFC3339)+`"`)
		if site {
			add("_site", jsonpath.Quote(row.Site))
		}
		if _, err := out.Write(append(line[:len(line)-1], "}\n"...)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// ownName gives a site's field one more underscore if it would be taken for one of ours.
func ownName(name string) string {
	if strings.HasPrefix(name, "_") && slices.Contains(added, strings.TrimLeft(name, "_")) {
		return "_" + name
	}
	return name
}

// AppendCompact appends JSON without its white space, and with the controls escaped that JSON allows and a terminal obeys.
func AppendCompact(line []byte, raw string) []byte {
	const hex = "0123456789abcdef"
	quoted := false
	for i := 0; i < len(raw); i++ {
		switch b := raw[i]; {
		case b == '\\' && i+1 < len(raw):
			line = append(line, b, raw[i+1])
			i++
		case b == 0x7f:
			line = append(line, `\u007f`...)
		case b == 0xc2 && i+1 < len(raw) && raw[i+1] >= 0x80 && raw[i+1] < 0xa0:
			i++
			line = append(line, '\\', 'u', '0', '0', hex[raw[i]>>4], hex[raw[i]&15])
		case quoted || b > ' ':
			quoted = quoted != (b == '"')
			line = append(line, b)
		}
	}
	return line
}
