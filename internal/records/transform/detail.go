package transform

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Detail reads a record's own page. It also returns the text of each field that the page has one for.
func (rs *Rules) Detail(raw record.Raw, fetched time.Time) (detail record.Record, found map[string]string) {
	page, root := parse(raw)
	found = map[string]string{}
	var fields jsonpath.Object
	for _, r := range rs.detail {
		inputs := r.inObject(gjson.Parse(raw.JSON))
		if r.onCard() {
			inputs = asInputs(r.shown(root))
		}
		if len(inputs) > 0 && (!r.onCard() || !standIn.MatchString(inputs[0].text) && !cards.Waits(cards.Pick(root, r.selector)[0])) {
			found[r.Name] = inputs[0].text
		}
		converted, flaw := r.read(inputs, origin{page, fetched})
		fields.Add(r.Name, converted)
		if flaw != nil {
			detail.Flaws = append(detail.Flaws, *flaw)
		}
	}
	detail.Fields, detail.Raw = fields.String(), raw
	return detail, found
}

// What a page shows until its script has run: a template's braces, or a word or two that trail off, as "Loading…" does.
var standIn = regexp.MustCompile(`\{\{.*\}\}|^(?i:loading)$|^(\pL+ ?){0,2}(…|\.\.\.)$`)

// DetailFields returns the fields of a record's own page.
func (rs *Rules) DetailFields() (fields []Field) {
	for _, r := range rs.detail {
		fields = append(fields, r.Field)
	}
	return fields
}

// IsDetail reports whether a field is one of a record's own page.
func (rs *Rules) IsDetail(name string) bool {
	return slices.ContainsFunc(rs.detail, func(r *rule) bool { return r.Name == name })
}

// Title returns the start of the longest text that a row has in words, by which the record's own page may be known.
func Title(row string) (title string) {
	const shortest, longest = 6, 24
	for _, v := range gjson.Parse(row).ForEach {
		if len(v.Str) > max(len(title), shortest-1) && !strings.Contains(v.Str, "://") && strings.Contains(v.Str, " ") && !cards.IsPrice(v.Str) && !cards.IsDate(v.Str) {
			title = v.Str
		}
	}
	runes := []rune(strings.TrimRight(title, "…."))
	return string(runes[:min(len(runes), longest)])
}
