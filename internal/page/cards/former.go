package cards

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Former keeps the names that version 1 gives to a layout's columns, as profiles and scripts still use them.
// A former name is resolved by reading the same card once more, by version 1's rules.
type Former struct {
	Fields []Field `json:"fields,omitempty"`
	// Used are the former names that the profile refers to. [Layout.Read] adds their columns to each record.
	Used []string `json:"used,omitempty"`
}

// maxComparedCards is enough cards to tell whether two columns hold the same values.
const maxComparedCards = 50

// WithFormerNames returns the layout with the names that version 1 gives on the samples. names are the found columns
// that the profile refers to. stored is the layout of earlier runs, if any, whose names keep their meaning.
func (l Layout) WithFormerNames(names []string, stored Layout, page *dom.Page, samples []*html.Node) Layout {
	if l.Version <= 1 {
		return l
	}
	former := l.version1().learn(samples).MergeStored(stored.version1(), samples)
	compared, _ := l.AssembleAll(samples[:min(len(samples), maxComparedCards)], nil)
	versions := comparison{current: l, former: former, page: page, samples: compared}
	l.Fields = versions.renumbered(stored)
	l.Former = Former{Fields: former.Fields}
	for _, name := range names {
		isNewName := stored.Places(name) == nil
		if l.Places(name) == nil || slices.Contains(stored.Former.Used, name) || isNewName && versions.prefersFormerLink(name) {
			l.Former.Used = append(l.Former.Used, name)
		}
	}
	return l
}

// OmitsFormer reports whether one of the names is a former name that [Layout.Read] does not give.
func (l *Layout) OmitsFormer(names []string) bool {
	former := l.version1()
	return slices.ContainsFunc(names, func(name string) bool {
		return l.Places(name) == nil && former.Places(name) != nil && !slices.Contains(l.Former.Used, name)
	})
}

// ReadFormer is [Layout.Read] by the rules and names of version 1.
func (l *Layout) ReadFormer(page *dom.Page, root *html.Node) string {
	former := l.version1()
	fields := former.Read(page, root)
	if len(former.Fields) > len(l.Former.Fields) {
		l.Former.Fields = former.Fields
	}
	return fields
}

// version1 returns the layout that reads the same cards by the former names.
func (l Layout) version1() Layout {
	l.Version, l.Fields, l.Former = 1, l.Former.Fields, Former{}
	return l
}

// withUsedFormer adds the columns of [Former.Used] to a card's fields. They replace columns of the same name.
func (l *Layout) withUsedFormer(fields string, page *dom.Page, root *html.Node) string {
	if len(l.Former.Used) == 0 {
		return fields
	}
	current, former := gjson.Parse(fields), gjson.Parse(l.ReadFormer(page, root)).Map()
	used := map[string]string{}
	for _, name := range l.Former.Used {
		used[name] = former[name].Raw
	}
	var object jsonpath.Object
	for name, value := range current.ForEach {
		object.Add(name.Str, cmp.Or(used[name.Str], value.Raw))
		delete(used, name.Str)
	}
	for _, name := range l.Former.Used {
		if used[name] != "" {
			object.Add(name, used[name])
			delete(used, name)
		}
	}
	return object.String()
}

// A comparison tells what one name means in a layout and in version 1's layout of the same cards.
type comparison struct {
	current, former Layout
	page            *dom.Page
	samples         []*html.Node
}

// positionalName matches the names that say nothing of their values, such as text and url_2, and captures the stem.
var positionalName = regexp.MustCompile(`^text$|^(.+)_\d+$`)

// renumbered returns the current fields, with a free number for each positional name that version 1 gives to another
// column. Nothing in --fields url_2 tells which version is meant, so the name must mean the same in both.
func (c comparison) renumbered(stored Layout) []Field {
	fields := slices.Clone(c.current.Fields)
	isTaken := func(name string) bool {
		return c.former.Places(name) != nil || slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name })
	}
	newNames := map[string]string{}
	for i, field := range fields {
		match := positionalName.FindStringSubmatch(field.Name)
		if match == nil || stored.Places(field.Name) != nil {
			continue
		}
		if newNames[field.Name] == "" && c.namesAnotherColumn(field.Name) {
			newNames[field.Name] = freeName(cmp.Or(match[1], field.Name), isTaken)
		}
		fields[i].Name = cmp.Or(newNames[field.Name], field.Name)
	}
	return fields
}

// namesAnotherColumn reports whether version 1 gives the name to other values, from another place in the card.
// Other values from the same place are only a correction.
func (c comparison) namesAnotherColumn(name string) bool {
	formerPlaces := c.former.Places(name)
	sharesPlace := slices.ContainsFunc(c.current.Places(name), func(place string) bool { return slices.Contains(formerPlaces, place) })
	return formerPlaces != nil && !sharesPlace && !slices.Equal(c.column(c.current, name), c.column(c.former, name))
}

// prefersFormerLink reports whether version 1 gives the name to another link, which a profile's keys and detail pages
// depend on. A former link that tells fewer cards apart was a wrong value, and stays corrected.
func (c comparison) prefersFormerLink(name string) bool {
	distinct := func(l Layout) int { return len(slices.Compact(slices.Sorted(slices.Values(c.column(l, name))))) }
	return slices.ContainsFunc(c.former.Places(name), IsAddress) && c.namesAnotherColumn(name) && distinct(c.former) >= distinct(c.current)
}

// column returns the values that a layout reads from the samples under a name.
func (c comparison) column(l Layout, name string) []string {
	values := make([]string, len(c.samples))
	for i, card := range c.samples {
		values[i] = gjson.Get(l.Read(c.page, card), gjson.Escape(name)).Raw
	}
	return values
}
