package payload_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/testkit/property"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

func TestReferences(t *testing.T) {
	for _, c := range []struct{ name, rows, want string }{
		{"repeated object", `1:[{"town": {"name": "Ely"}}, {"town": "$1:0:town"}]`, `[{"town": {"name": "Ely"}},{"town":{"name": "Ely"}}]`},
		{"later rows", "1:[\"$a\",\"$@a\",\"$La\",\"$Wa\"]\na:[\"$$10\"]", `[["$10"],["$10"],["$10"],["$10"]]`},
		{"path through a reference", "1:[\"$2:a:b\"]\n2:{\"a\":\"$3\"}\n3:{\"b\":7}", `[7]`},
		{"path through an element", "1:[\"$2:props:item\"]\n2:[\"$\",\"li\",null,{\"item\":7}]", `[7]`},
		{"text row with a dollar sign", "2:T2,$11:[\"$2\"]", `["$1"]`},
		{"escaped reference", `1:["$$1:0", {"$1": "$-0"}, "$NaN"]`, `["$1:0",{"$1":0},null]`},
		{"cycle", `1:{"shop":{"owner":{"shop":"$1:shop"}}}`, `{"shop":{"owner":{"shop":null}}}`},
		{"no data", "2:I[\"app.js\"]\n1:[\"$L2\",\"$Sreact.fragment\",\"$1:9\",\"$1:3\"]", `["$L2","$Sreact.fragment","$1:9","$1:3"]`},
	} {
		if got, err := payload.Decode(response("text/x-component", c.rows)); err != nil || got.Get("1").Raw != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got.Get("1").Raw, err, c.want)
		}
	}
}

func TestExpansionIsLimited(t *testing.T) {
	chain := func(rows int, format string) string {
		var text strings.Builder
		for i := range rows {
			fmt.Fprintf(&text, format+"\n", i, i+1)
		}
		return text.String()
	}
	for _, c := range []struct{ name, rows, want string }{
		{"a long text, many times", "1:T100000," + strings.Repeat("a", 0x100000) + "2:[" + strings.Repeat(`"$1",`, 10_000) + "0]", "64 MiB"},
		{"rows that double", chain(60, `%x:["$%[2]x","$%[2]x"]`), "64 MiB"},
		{"rows inside each other", chain(5000, `%x:["$%x"]`), "1000 levels"},
		{"references to references", chain(5000, `%x:"$%x"`), "1000 levels"},
	} {
		if _, err := payload.Decode(response("", c.rows)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

// A rowWriter draws a value, and sends it as React might: parts of it in rows of their own, or as paths to earlier parts.
type rowWriter struct {
	*rapid.T
	rows    []string
	earlier []sent
}

type sent struct {
	value     any
	reference string
}

func (w *rowWriter) row(depth int) (value any, id string) {
	index := len(w.rows)
	w.rows, id = append(w.rows, ""), fmt.Sprintf("%x", index)
	value, raw := w.value(id, depth)
	w.rows[index] = id + ":" + raw
	return value, id
}

func (w *rowWriter) value(path string, depth int) (value any, raw string) {
	switch kind := rapid.IntRange(0, 4).Draw(w.T, "kind"); {
	case kind == 0 || depth == 0:
		text := rapid.StringMatching(`[$@LDn1a:]{0,3}`).Draw(w.T, "text")
		if strings.HasPrefix(text, "$") {
			return text, `"$` + text + `"`
		}
		return text, `"` + text + `"`
	case kind == 1 && len(w.earlier) > 0:
		again := rapid.SampledFrom(w.earlier).Draw(w.T, "earlier")
		return again.value, `"$` + again.reference + `"`
	case kind == 2:
		value, id := w.row(depth - 1)
		return value, `"$` + rapid.SampledFrom([]string{"", "@", "L"}).Draw(w.T, "mark") + id + `"`
	}
	name, rawName := w.value(path+":name", depth-1)
	part, rawPart := w.value(path+":parts:0", depth-1)
	value = map[string]any{"name": name, "parts": []any{part}}
	w.earlier = append(w.earlier, sent{value, path})
	return value, `{"name":` + rawName + `,"parts":[` + rawPart + `]}`
}

func TestRowsGiveBackWhatWasSent(t *testing.T) {
	property.Check(t, 500, func(t *rapid.T) {
		w := &rowWriter{T: t}
		want, id := w.row(5)
		document, err := payload.Decode(response("text/x-component", strings.Join(w.rows, "\n")))
		var got any
		if err != nil || json.Unmarshal([]byte(document.Get(id).Raw), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is read as %s, %v; want %v", w.rows, document.Raw, err, want)
		}
	})
}
