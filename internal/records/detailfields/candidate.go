package detailfields

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A candidate is a value that some pages have, and that may become a field.
type candidate struct {
	field  Field
	source facts.Source // "" for the main text, and for a member of a JSON answer

	pages  int    // that have the value
	first  string // its text on the first of those
	varies bool
	// repeated holds the list's columns and the candidates that have had the same value on each of those pages.
	repeated map[string]bool
	// aroundTitle is what the first text has beside the record's title. saysMore is set once a text has anything else.
	aroundTitle string
	saysMore    bool

	peripheral bool         // see [facts.Fact]
	neighbours []*candidate // the labels that it first stood in one table or list with
}

const (
	mainTextName = "description"
	// mainTextPath stands for the main text among the paths of the other candidates.
	mainTextPath jsonpath.Path = "$main"
)

// id tells a candidate from the others, and from the list's columns.
func (c *candidate) id() string {
	if c.field.isMainText() {
		return string(mainTextPath)
	}
	return string(c.field.Path)
}

func (c *candidate) is(field Field) bool { return field.Path == c.field.Path }

// rank orders the candidates: of two that repeat each other, the first is kept. The main text leads, since a
// description in the structured data is often only its beginning.
func (c *candidate) rank() int { return slices.Index(facts.Sources, c.source) }

// tally counts the values of one page.
func (l *Learner) tally(s sample) {
	l.pages++
	texts := map[string]string{} // by the id of the candidate, or the name of the list's column
	for name, v := range gjson.Parse(s.row).ForEach {
		texts[name.Str] = textOf(v)
	}
	var present []*candidate
	note := func(c *candidate, text string) {
		if c != nil && text != "" {
			present, texts[c.id()] = append(present, c), text
		}
	}
	if s.raw.HTML == "" { // the address answers with JSON
		for name, v := range gjson.Parse(s.raw.JSON).ForEach {
			if name.Type == gjson.String {
				note(l.candidateFor(Field{Name: facts.Name(name.Str), Path: jsonpath.Root.Key(name.Str)}, ""), textOf(v))
			}
		}
	} else if c := l.byPath[mainTextPath]; c != nil {
		_, found := l.mainText.Detail(s.raw, time.Time{})
		note(c, found[mainTextName])
	}
	groups := map[int][]*candidate{}
	for _, fact := range facts.Read(s.page) {
		c := l.candidateFor(Field{Name: fact.Name, Path: fact.Path(), IsLink: fact.Name == "image" && fact.Source != facts.Labels}, fact.Source)
		if c == nil {
			continue
		}
		text := strings.Join(fact.Values, ", ")
		if address := s.page.Resolve(text); c.field.IsLink && address != nil {
			text = address.String()
		}
		note(c, text)
		c.field.All, c.peripheral = c.field.All || len(fact.Values) > 1, fact.Peripheral
		if fact.Source == facts.Labels {
			groups[fact.Group] = append(groups[fact.Group], c)
		}
	}
	for _, group := range groups {
		for _, c := range group {
			if len(c.neighbours) == 0 && len(group) > 1 {
				c.neighbours = group
			}
		}
	}
	title := record.Label("", s.row)
	for _, c := range present {
		c.compareWithTitle(texts[c.id()], title)
		c.count(texts)
	}
}

// candidateFor returns the candidate for a field, or nil if the field has no name or there is no room for another.
func (l *Learner) candidateFor(field Field, source facts.Source) *candidate {
	if l.byPath[field.Path] == nil && field.Name != "" && len(l.candidates) < maxCandidates {
		l.byPath[field.Path] = &candidate{field: field, source: source}
		l.candidates = append(l.candidates, l.byPath[field.Path])
	}
	return l.byPath[field.Path]
}

// count takes in the candidate's value on one page. texts are all the values of that page and of its row.
func (c *candidate) count(texts map[string]string) {
	text := texts[c.id()]
	if c.pages == 0 {
		c.first, c.repeated = strings.Clone(text), map[string]bool{}
		for id := range texts {
			c.repeated[strings.Clone(id)] = id != c.id()
		}
	}
	c.pages++
	c.varies = c.varies || text != c.first
	maps.DeleteFunc(c.repeated, func(id string, isOther bool) bool { return !isOther || !c.addsNothing(text, texts[id]) })
}

// textOf returns a JSON value as text, with commas between the elements of an array.
func textOf(v gjson.Result) string {
	if !v.IsArray() {
		return jsonpath.Text(v)
	}
	var texts []string
	for _, element := range v.Array() {
		texts = append(texts, jsonpath.Text(element))
	}
	return strings.Join(texts, ", ")
}
