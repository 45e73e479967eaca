package transform

import (
	"cmp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

const (
	null    = "null"
	missing = "it is required, and has no value"
)

// read turns a field's inputs into its value, as JSON, and says what is wrong with that value.
func (r *rule) read(inputs []input, o origin) (string, *record.Flaw) {
	values, flaw := r.values(inputs, o)
	switch {
	case len(values) == 0 && flaw == nil && r.fallback != "":
		values = []string{r.fallback}
	case len(values) == 0 && r.Required:
		flaw = cmp.Or(flaw, &record.Flaw{Field: r.Name, Problem: missing})
		flaw.Rejects = true
	}
	for _, converted := range values {
		if problem := r.boundsProblem(converted); problem != "" {
			flaw = &record.Flaw{Field: r.Name, Problem: problem, Text: excerpt(strings.Trim(converted, `"`)), Rejects: true}
		}
	}
	switch {
	case r.All || len(values) > 1:
		return "[" + strings.Join(values, ",") + "]", flaw
	case len(values) == 0:
		return null, flaw
	}
	return values[0], flaw
}

// takesAll reports whether the field reads more than its first match. A place that is read as it stands gives what
// a run without fields does, which is an array on a card that has several values there.
func (r *rule) takesAll() bool { return r.All || r.Place != "" && r.Type == "" && !r.matchesText() }

// values applies regex, map and type to the inputs. Default, required, min and max are left to [rule.read].
func (r *rule) values(inputs []input, o origin) (values []string, flaw *record.Flaw) {
	if !r.takesAll() {
		inputs = inputs[:min(len(inputs), 1)]
	}
	for _, in := range r.matches(inputs) {
		if to, isMapped := r.mapped[in.text]; isMapped && to == "" {
			continue
		} else if isMapped {
			in = input{to, exact}
		} else if in.text == "" && r.Type == Bool {
			in.text = "true" // a badge, or an attribute such as disabled, is true by being present
		}
		if converted, err := r.convert(in, o); err != nil {
			flaw = &record.Flaw{Field: r.Name, Problem: err.Error(), Text: excerpt(in.text)}
		} else if converted != null {
			values = append(values, converted)
		}
	}
	return values, flaw
}

// matches returns what the field's pattern finds: its first group that takes part, or else the whole match.
func (r *rule) matches(inputs []input) (found []input) {
	if r.pattern == nil {
		return inputs
	}
	limit := 1
	if r.All {
		limit = -1
	}
	for _, in := range inputs {
		for _, groups := range r.pattern.FindAllStringSubmatch(in.text, limit) {
			if text := strings.TrimSpace(cmp.Or(groups[min(1, len(groups)-1):]...)); text != "" {
				found = append(found, input{text: text})
			}
		}
	}
	return found
}

// excerpt shortens a text for a message.
func excerpt(text string) string { return value.Shorten(text, 60) }
