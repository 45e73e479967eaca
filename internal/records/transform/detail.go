package transform

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Detail reads a record's own page. It also returns the text of each field that the page has one for.
func (rs *Rules) Detail(raw record.Raw, fetched time.Time) (detail record.Record, found map[string]string) {
	page, card := rs.open(raw)
	found = map[string]string{}
	var fields jsonpath.Object
	pageFacts := sync.OnceValue(func() gjson.Result { return gjson.Parse(facts.Read(page).JSON()) })
	for _, r := range rs.detail {
		var inputs []input
		switch {
		case r.onCard():
			inputs = asInputs(r.shown(card))
		case raw.HTML != "" && facts.Holds(r.JSON):
			inputs = r.inObject(pageFacts())
		default:
			inputs = r.inObject(gjson.Parse(raw.JSON))
		}
		if len(inputs) > 0 && !r.isPlaceholder(card, inputs[0].text) {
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

// isPlaceholder reports whether the field's text on a page is only what the page shows until its script has run.
func (r *rule) isPlaceholder(page *cards.Card, text string) bool {
	if !r.onCard() {
		return facts.Holds(r.JSON) && placeholderText.MatchString(text)
	}
	return placeholderText.MatchString(text) || cards.IsPlaceholder(page.Select(r.selector)[0].Node)
}

// placeholderText matches a template's braces, or a word or two that trail off, as "Loading…" does.
var placeholderText = regexp.MustCompile(`\{\{.*\}\}|^(?i:loading)$|^(\pL+ ?){0,2}(…|\.\.\.)$`)

// WithDetail returns the rules with found fields as those of a record's own page. A field that does not compile is left out.
func (rs *Rules) WithDetail(found []Field) *Rules {
	spec := rs.spec
	spec.Detail = slices.DeleteFunc(slices.Clone(found), func(f Field) bool { return len(f.Check(value.Locale{})) > 0 })
	rules, _ := Compile(spec) // every part of the spec has compiled before
	return rules
}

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

// IdentifyingPhrase returns the start of a row's longest phrase. A detail page that shows this text is likely to be the record's.
func IdentifyingPhrase(row string) (longest string) {
	// A shorter phrase could be on any page. The end of a longer one may be cut off in the list.
	const minBytes, maxRunes = 6, 24
	isPhrase := func(text string) bool {
		return strings.Contains(text, " ") && !strings.Contains(text, "://") && !value.IsPrice(text) && !value.IsDate(text)
	}
	for _, v := range gjson.Parse(row).ForEach {
		if len(v.Str) >= minBytes && len(v.Str) > len(longest) && isPhrase(v.Str) {
			longest = v.Str
		}
	}
	runes := []rune(strings.TrimRight(longest, "…."))
	return string(runes[:min(len(runes), maxRunes)])
}
