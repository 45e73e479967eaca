package snippet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// A cardPlan is how the script reads a recipe's cards. The script has none of the rules of package fields. It gets
// each column as plain data, and only if that data gives the column's values on every card of the sample.
type cardPlan struct {
	layout  cards.Layout
	samples []sampleCard
	markup  map[string]bool // each "tag.class" of the samples, and "tag." for an element without a class
	fields  []scriptField
	leftOut []string // the names of the other columns
}

// A sampleCard is a card, with the row that the recipe makes of it.
type sampleCard struct {
	page *dom.Page
	root *html.Node
	row  map[string]gjson.Result
}

// Shortfall says what the list's Python script cannot read although the recipe does, or returns "".
func Shortfall(list List) string {
	if list.Recipe.Cards == nil {
		return ""
	}
	return planCards(list).shortfall()
}

func (p cardPlan) shortfall() string {
	var missing []string
	if len(p.leftOut) > 0 {
		missing = append(missing, "the fields "+strings.Join(p.leftOut, ", "))
	}
	if p.layout.Lead != "" {
		missing = append(missing, "the record above the first page's cards")
	}
	if missing == nil {
		return ""
	}
	return "the script cannot read " + strings.Join(missing, " or ") + "; pagedrain run can"
}

func planCards(list List) cardPlan {
	r := list.Recipe.Clone()
	batch, _ := r.Read(recipe.Position{}, list.Sample) // without samples, the script finds all markup new, and says so
	p := cardPlan{layout: *r.Cards, markup: map[string]bool{}}
	for _, raw := range batch.Raws() {
		if page, err := dom.ParseFragment(raw.HTML, raw.Base); err == nil && page.Root().FirstChild != nil {
			p.addSample(sampleCard{page, page.Root().FirstChild, gjson.Parse(raw.Card).Map()})
		}
	}
	planned := map[string]bool{"": true} // a field without a name is no column
	for _, field := range p.layout.Fields {
		if !planned[field.Name] {
			planned[field.Name] = true
			p.addColumn(field)
		}
	}
	return p
}

func (p *cardPlan) addSample(card sampleCard) {
	p.samples = append(p.samples, card)
	for n := range dom.Elements(card.root) {
		classes := dom.StableClasses(n)
		if len(classes) == 0 {
			classes = append(dom.Classes(n), "")
		}
		for _, class := range classes {
			p.markup[n.Data+"."+class] = true
		}
	}
}

// classesOf returns the stable classes that the samples have on a tag.
func (p *cardPlan) classesOf(tag string) (classes []string) {
	for _, name := range slices.Sorted(maps.Keys(p.markup)) {
		if class, hasTag := strings.CutPrefix(name, tag+"."); hasTag && dom.IsStable(class) {
			classes = append(classes, class)
		}
	}
	return classes
}

// separators are what may stand between a value and its neighbours.
const separators = " ·•|,:;–—"

// addColumn tries a column's places as they are, then without the separators at their ends, and then also without
// the children that are other fields, such as a badge.
func (p *cardPlan) addColumn(column cards.Field) {
	var plain, trimmed, withoutInner []scriptField
	for _, place := range p.layout.Places(column.Name) {
		outline, ok := fields.OutlineOf(place, p.classesOf)
		if !ok {
			p.leftOut = append(p.leftOut, column.Name)
			return
		}
		field := scriptField{Outline: outline, name: column.Name, isArray: column.All}
		plain = append(plain, field)
		field.trim = separators
		trimmed = append(trimmed, field)
		field.Without = slices.Concat(field.Without, p.fieldsInside(outline))
		withoutInner = append(withoutInner, field)
	}
	for _, attempt := range [][]scriptField{plain, trimmed, withoutInner} {
		if !slices.ContainsFunc(p.samples, func(card sampleCard) bool { return !card.isReadBy(attempt) }) {
			p.fields = append(p.fields, attempt...)
			return
		}
	}
	p.leftOut = append(p.leftOut, column.Name)
}

// fieldsInside returns the steps from an outline's element to its children that have texts of their own.
func (p *cardPlan) fieldsInside(outer fields.Outline) (steps []fields.OutlineStep) {
	depth := len(outer.Steps)
	for _, field := range p.layout.Fields {
		inner, ok := fields.OutlineOf(field.Place, p.classesOf)
		isText := ok && inner.Attribute == "" && inner.Label == outer.Label
		if isText && len(inner.Steps) > depth && slices.Equal(inner.Steps[:depth], outer.Steps) {
			steps = append(steps, inner.Steps[depth])
		}
	}
	return steps
}

// isReadBy reports whether the first of a column's fields that finds anything gives the row's values.
func (c sampleCard) isReadBy(column []scriptField) bool {
	var got []string
	for _, field := range column {
		if got = field.read(c.page, c.root); got != nil {
			break
		}
	}
	return slices.EqualFunc(got, c.row[column[0].name].Array(), func(text string, want gjson.Result) bool { return text == want.Str })
}

func (s *script) cardSettings() {
	s.line("CARD, CARD_IN_FRAGMENT = %s, %s", literal(s.cards.layout.Card), literal(cards.InFragment(s.cards.layout.Card)))
	var items []string
	for _, f := range s.cards.fields {
		line := "None"
		if f.Line != nil {
			line = fmt.Sprint(*f.Line)
		}
		items = append(items, fmt.Sprintf("Field(%s, %s, %s, %s, %s, %s, %s, %s)",
			literal(f.name), literal(f.Label), stepsCode(f.Steps), stepsCode(f.Without), line, literal(f.Attribute), literal(f.trim), boolean(f.isArray)))
	}
	s.line("FIELDS = %s", block("[]", 0, items))
	s.line("MARKUP = set(%s)  # the tags and classes that FIELDS were checked on", literals(slices.Sorted(maps.Keys(s.cards.markup))))
}

func stepsCode(steps []fields.OutlineStep) string {
	var items []string
	for _, step := range steps {
		items = append(items, fmt.Sprintf("(%s, %d)", literal(step.CSS), step.Nth))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
