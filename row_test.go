package pagedrain_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain"
)

func TestARowKeepsItsOrderAndItsDigits(t *testing.T) {
	const object = `{"z":"caf\u00e9","id":12345678901234567890123,"a.b":1.10,"tags":["x",2],"none":null,"ok":false}`
	var row pagedrain.Row
	if err := json.Unmarshal([]byte(" "+object), &row); err != nil {
		t.Fatal(err)
	}
	if got := row.Columns(); !slices.Equal(got, []string{"z", "id", "a.b", "tags", "none", "ok"}) {
		t.Errorf("columns %q", got)
	}
	for _, c := range []struct {
		column, text string
		value        any
	}{
		{"z", "café", "café"}, {"id", "12345678901234567890123", json.Number("12345678901234567890123")}, {"a.b", "1.10", json.Number("1.10")},
		{"tags", `["x",2]`, []any{"x", json.Number("2")}}, {"ok", "false", false}, {"none", "", nil}, {"*", "", nil},
	} {
		if text, value := row.Text(c.column), row.Value(c.column); text != c.text || !reflect.DeepEqual(value, c.value) {
			t.Errorf("%s is %q and %#v", c.column, text, value)
		}
	}
	var decoded map[string]any
	if err := row.Decode(&decoded); err != nil || decoded["id"] != row.Value("id") {
		t.Errorf("decoded %v, %v", decoded, err)
	}
	if text, err := json.Marshal([]pagedrain.Row{row, {}}); err != nil || string(text) != "["+object+",{}]" {
		t.Errorf("encoded %s, %v", text, err)
	}
	if json.Unmarshal([]byte(`[1]`), &row) == nil {
		t.Error("an array was taken for a row")
	}
}
