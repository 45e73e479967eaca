package profile

import (
	"strings"
	"testing"

	encodings "golang.org/x/text/encoding/unicode"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

const editedHead = "# Tées\nurl: ${SHOP}/teas\n\n"

// edited returns a file after each of its fields has been set, those among the mended ones to their new source.
func edited(t *testing.T, file []byte, mended ...transform.Field) (result []byte, refusals []string) {
	t.Helper()
	t.Setenv("SHOP", "https://shop.example")
	t.Setenv("PRICE", ".price")
	editor, err := NewEditor("teas.yaml", file)
	if err != nil {
		t.Fatal(err)
	}
	site, _ := Parse("teas.yaml", file)
	for _, field := range site.Fields {
		if changed, isMended := Fields(mended).named(field.Name); isMended {
			field = changed
		}
		if err := editor.SetField(field, false); err != nil {
			refusals = append(refusals, field.Name)
		}
	}
	if result, err = editor.Bytes(); err != nil {
		t.Fatal(err)
	}
	return result, refusals
}

func TestAnEditChangesOnlyTheSelector(t *testing.T) {
	css, place := transform.Field{Name: "é", CSS: "b.cost"}, transform.Field{Name: "é", Place: "p, div > p"}
	for _, c := range []struct {
		before string
		field  transform.Field
		after  string
	}{
		{"é: h2   # the price", css, "é: b.cost   # the price"},
		{`é: "h2"`, css, `é: "b.cost"`},
		{"é: 'a[x=''y'']' # it's", css, "é: 'b.cost' # it's"},
		{"é: h2", transform.Field{Name: "é", CSS: "[itemprop=price]"}, "é: '[itemprop=price]'"},
		{"é: h2", place, "é: {place: 'p, div > p'}"},
		{"é: $.a", transform.Field{Name: "é", JSON: "$.b[*].c"}, "é: $.b[*].c"},
		{"é: { type: money,  css: h2 }", css, "é: { type: money,  css: b.cost }"},
		{"é: {type: money, css: h2}", place, "é: {place: 'p, div > p', type: money}"},
		{"é: {place: h2, default: '${PRICE}'}", css, "é: {css: b.cost, default: '${PRICE}'}"},
		{"é:\n    # why\n    place: h2\n    type: money # so", css, "é:\n    # why\n    css: b.cost\n    type: money # so"},
		{"é:\n    css: >-\n      div\n      h2\n    type: money", css, "é:\n    css: b.cost\n    type: money"},
		{"é: &p {css: h2}\n  b: {<<: *p, type: int}\n  c: *p", css, "é: &p {css: b.cost}\n  b: {css: h2, <<: *p, type: int}\n  c: {css: h2, <<: *p}"},
		{"a: &p {place: h2}\n  é: {<<: *p}", css, "a: &p {place: h2}\n  é: {css: b.cost}"},
		{"é: &p h2\n  b: *p", css, "é: &p b.cost\n  b: h2"},
	} {
		for name, save := range map[string]func(string) string{
			"plain":           func(text string) string { return text },
			"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
			"CR":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
			"BOM and CRLF":    func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
			"UTF-16": func(text string) string {
				encoded, _ := encodings.UTF16(encodings.LittleEndian, encodings.UseBOM).NewEncoder().String(text)
				return encoded
			},
		} {
			file := func(field string) string { return save(editedHead + "fields:\n  " + field + "\n") }
			if got, refusals := edited(t, []byte(file(c.before)), c.field); string(got) != file(c.after) || refusals != nil {
				t.Errorf("%s: got %q, want %q; refused %s", name, got, file(c.after), refusals)
			}
		}
	}
}

func TestAnEditThatWouldLoseSomethingIsRefused(t *testing.T) {
	for _, fields := range []string{"price: ${PRICE}", "price: {css: '${PRICE}', type: money}"} {
		file := editedHead + "fields:\n  " + fields + "\n"
		if got, refusals := edited(t, []byte(file), transform.Field{Name: "price", CSS: "b.cost"}); string(got) != file || len(refusals) != 1 {
			t.Errorf("%q became %q; refused %s", file, got, refusals)
		}
	}
}
