package cards

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// A column is one place, with its values on all the sample cards.
type column struct {
	place, name string
	heading     string // of the table's column that the text stands in
	first       cardValue
	texts       map[int]string // by sample
	repeats     bool           // some card has several values at the place
}

func (r recogniser) columnsOf(samples []*html.Node) []*column {
	values, labelCounts := make([][]cardValue, len(samples)), map[string]int{}
	for i, card := range samples {
		values[i] = r.values(card, allLevels)
		for _, p := range pairsIn(values[i]) {
			labelCounts[p.name]++
		}
	}
	onMostCards := func(label string) bool { return labelCounts[label] > max(1, len(samples)/2) }

	var columns []*column
	byPlace := map[string]*column{}
	for i := range samples {
		for _, v := range labelled(values[i], onMostCards) {
			c := byPlace[v.place()]
			if c == nil {
				if len(columns) == maxFields {
					continue // [Layout.Read] adds the place
				}
				c = &column{place: v.place(), first: v, texts: map[int]string{}}
				byPlace[c.place] = c
				columns = append(columns, c)
			}
			if _, seen := c.texts[i]; seen {
				c.repeats = true
			} else {
				c.texts[i] = v.text
			}
		}
	}
	return columns
}

func (c *column) distinct() int {
	set := map[string]bool{}
	for _, text := range c.texts {
		set[text] = true
	}
	return len(set)
}

func (c *column) meanLength() int {
	length := 0
	for _, text := range c.texts {
		length += len(text)
	}
	return length / len(c.texts)
}

// sharesCardWith reports whether some card has both columns. Columns that never do may have the same name.
func (c *column) sharesCardWith(other *column) bool {
	for i := range c.texts {
		if _, ok := other.texts[i]; ok {
			return true
		}
	}
	return false
}

// isConstantText reports whether at least half of the samples have the column, and all with the same text.
func (c *column) isConstantText(samples int) bool {
	return c.first.attr == "" && len(c.texts) >= max(2, samples/2) && c.distinct() == 1
}

var forScreenReaders = regexp.MustCompile(`\b(sr-only|visually-?hidden|screen-reader-text)\b`)

// isTemplate reports whether the column holds fixed words of the page's template, such as a label or "Read more".
// Other constant text, such as "In stock" beside an icon, is a value that a later card may change.
func (c *column) isTemplate(samples int) bool {
	if c.first.label != "" || !c.isConstantText(samples) {
		return false
	}
	for child := range dom.Children(c.first.node) {
		if dom.Text(child) != "" {
			return true // the words stand between fields, as "by" does between a date and an author
		}
	}
	// Version 1 has a column for a link such as "Edit", and the numbers in its later columns' names depend on that.
	isControl := labels.Of(c.first.text) != labels.Unknown && !labels.IsPlainAction(c.first.text)
	return c.labelsNext(samples) || forScreenReaders.MatchString(dom.Attr(c.first.node, "class")) || isControl
}

// labelsNext reports whether the column is a label for the column after it.
func (c *column) labelsNext(samples int) bool {
	return c.isConstantText(samples) && (c.first.node.Data == "dt" || strings.HasSuffix(c.first.text, ":"))
}
