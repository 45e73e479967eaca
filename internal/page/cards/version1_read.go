package cards

import (
	"slices"

	"golang.org/x/net/html"
)

// learnVersion1 returns the fields that version 1 finds on the samples, and by place the table headings that named them.
func learnVersion1(samples []*html.Node) (fields []Field, headingAt map[string]string) {
	columns := version1.columnsOf(samples)
	version1.nameColumns(columns, len(samples))
	headingAt = map[string]string{}
	for _, c := range columns {
		fields = append(fields, Field{Name: c.name, Place: c.place, All: c.repeats})
		headingAt[c.place] = c.heading
	}
	priority := map[string]int{"title": 2, "url": 1} // these come first
	slices.SortStableFunc(fields, func(a, b Field) int { return priority[b.Name] - priority[a.Name] })
	return fields, headingAt
}

func (c *Card) cellsOfVersion1() (cells []cell) {
	for _, field := range c.layout.extend(c) {
		if matches := c.byPlace[field.Place]; field.Name != "" && len(matches) > 0 {
			cells = append(cells, cell{field.Name, matches, field.All || len(matches) > 1})
		}
	}
	return cells
}

// split takes the card apart into its values, once.
func (c *Card) split() {
	if c.byPlace != nil {
		return
	}
	c.values = labelled(version1.values(c.root, allLevels), c.layout.hasLabel)
	if c.layout.isLead(c.root) {
		c.alignLead()
	}
	c.byPlace = make(map[string][]Match, len(c.values))
	for _, v := range c.values {
		match := Match{Node: v.node, Text: v.text, Whole: v.whole}
		if v.attr != "" {
			match.Text = c.absolute(v.text)
		}
		place := v.place()
		c.byPlace[place] = append(c.byPlace[place], match)
	}
}

// extend returns the layout's fields, and one more for each place of the card that has none.
func (l *Layout) extend(card *Card) []Field {
	card.split()
	fields := slices.Clip(l.Fields) // so that a copy of the layout does not see a new field
	known, taken := map[string]bool{}, map[string]bool{}
	for _, f := range fields {
		if card.byPlace[f.Place] != nil {
			known[f.Place], taken[f.Name] = true, true
		}
	}
	if len(known) == len(card.byPlace) {
		return fields
	}
	tried := map[string]int{} // how many numbers are taken for each name; freeName would try them all again
	table := version1Headings{}
	for _, v := range card.values {
		if known[v.place()] {
			continue
		}
		stem := version1.nameOf(v, table)
		for taken[numbered(stem, tried[stem])] {
			tried[stem]++
		}
		field := Field{Name: numbered(stem, tried[stem]), Place: v.place()}
		known[field.Place], taken[field.Name] = true, true
		fields = append(fields, field)
	}
	if kept := min(len(fields), max(maxFields, 2*len(card.values))); kept > len(l.Fields) {
		l.Fields = fields[:kept]
	}
	return fields
}

func (l *Layout) hasLabel(name string) bool {
	place := labelPlace(name)
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Place == place })
}
