package filter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Parameter is where a page has been seen to put the value of one of its controls.
type Parameter struct {
	Name string `json:"name"`
	At   string `json:"at"`

	// A facet's value stands between Prefix and Suffix. Its values are those of the answer's facet of this name and
	// key, or else the control's Options.
	Prefix   string              `json:"prefix,omitempty"`
	Suffix   string              `json:"suffix,omitempty"`
	ValueKey string              `json:"value_key,omitempty"`
	Options  []recipe.FacetValue `json:"options,omitempty"`

	// A range has its lower end at At and its upper end at UpperAt. Or else it has both at At, and Open is what stands
	// there while neither is set, such as "..".
	UpperAt string `json:"upper_at,omitempty"`
	Open    string `json:"open,omitempty"`
	IsDate  bool   `json:"is_date,omitempty"`
}

// Learn compares the request that a page has sent after a control was used with the list's own. answer is the list's first.
func Learn(r recipe.Recipe, answer *recipe.Answer, control Control, sent message.Request) (_ Parameter, found bool) {
	if message.Public(sent.URL) != message.Public(r.URL) {
		return Parameter{}, false
	}
	own, changed := newRequest(r), r
	changed.Request = sent
	added := slices.DeleteFunc(newRequest(changed).leaves, func(l leaf.Leaf) bool {
		return !own.isOpen(l.Address) || l.Value == own.index[l.Address].Value
	})
	if control.Ends != nil {
		return learnRange(control, added)
	}
	// The page may send an id where it shows a name, so the answer's facets are looked through as well.
	for _, facet := range countedFacets(r, answer) {
		for _, value := range facet.values {
			isSent := slices.ContainsFunc(added, func(l leaf.Leaf) bool { return l.Value == value.Text })
			if isSent || value.Text == control.options[0].Text {
				if parameter, ok := placeOf(value.Text, added); ok {
					parameter.Name, parameter.ValueKey = facet.name, facet.valueKey
					return parameter, true
				}
			}
		}
	}
	parameter, found := placeOf(control.options[0].Text, added)
	parameter.Name, parameter.Options = cmp.Or(control.Name, parameter.Name), control.options
	return parameter, found
}

// placeOf returns the outermost leaf that has a value, and what stands around the value there.
func placeOf(value string, added []leaf.Leaf) (_ Parameter, found bool) {
	for _, l := range added {
		if at := strings.LastIndex(l.Value, value); at >= 0 {
			return Parameter{Name: l.Name, At: l.Address, Prefix: l.Value[:at], Suffix: l.Value[at+len(value):]}, true
		}
	}
	return Parameter{}, false
}

func learnRange(control Control, added []leaf.Leaf) (_ Parameter, found bool) {
	isOfDates := isDate.MatchString(control.Values[0])
	for _, l := range added {
		text, ok := parseRangeText(l.Value)
		if ok && strings.HasPrefix(text.from, control.Values[0]) && strings.HasPrefix(text.to, control.Values[1]) {
			return Parameter{Name: control.Name, At: l.Address, Open: text.opened().String(), IsDate: isOfDates}, true
		}
	}
	var ends []string
	for _, typed := range control.Values {
		// A page may send cents for what was typed.
		at := slices.IndexFunc(added, func(l leaf.Leaf) bool { return isEnd.MatchString(l.Value) && strings.HasPrefix(l.Value, typed) })
		if at < 0 {
			return Parameter{}, false
		}
		ends = append(ends, added[at].Address)
	}
	return Parameter{Name: control.Name, At: ends[0], UpperAt: ends[1], IsDate: isOfDates}, true
}

// ByParameters returns the filters that parameters give for a list with this recipe and this first answer.
func ByParameters(r recipe.Recipe, answer *recipe.Answer, parameters []Parameter) (found Filters) {
	q := newRequest(r)
	for _, p := range parameters {
		if p.UpperAt != "" {
			found.Ranges = append(found.Ranges, q.rangeBetween(p.Name, p.At, p.UpperAt, p.IsDate))
			continue
		}
		if p.Open != "" {
			if text, ok := parseRangeText(cmp.Or(q.index[p.At].Value, p.Open)); ok {
				found.Ranges = append(found.Ranges, q.rangeWrittenAs(p.Name, p.At, text, p.IsDate))
			}
			continue
		}
		values := p.Options
		for _, facet := range countedFacets(r, answer) {
			if values == nil && facet.name == p.Name && facet.valueKey == p.ValueKey {
				values = facet.values
			}
		}
		if len(values) > 1 && q.isOpen(p.At) {
			only := func(value string) (message.Request, error) { return q.set(p.At, p.around(value)) }
			found.Facets = append(found.Facets, Facet{Name: p.Name, Way: p.Name + " by its control, in " + p.At, Values: values, Only: only})
		}
	}
	return found
}

// around returns the text of the parameter for a value.
func (p Parameter) around(value string) string {
	if isInJSON := strings.Contains(p.Prefix, `"`) && jsonpath.Valid(p.Prefix+p.Suffix); isInJSON {
		quoted := jsonpath.Quote(value)
		value = quoted[1 : len(quoted)-1]
	}
	return p.Prefix + value + p.Suffix
}
