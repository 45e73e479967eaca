// Package facts reads what a record's own page says about the record, with no selectors: its structured data, its
// Open Graph tags and its labelled values. Start with [Read]. [FindMainText] compares several pages of one site to
// find their main text.
//
// The package is given HTML and never fetches any. Package detailfields decides which facts become columns.
package facts

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Source is the way in which a page states a fact. Profiles and databases hold these words, in paths such as $.schema.sku.
type Source string

// The sources, from the most trusted.
const (
	Schema Source = "schema" // JSON-LD and microdata
	Labels Source = "labels" // such as "Ships from: Leeds"
	Meta   Source = "meta"   // Open Graph and other meta elements
)

// Sources lists every source.
var Sources = []Source{Schema, Labels, Meta}

// A Fact is one named value on a page.
type Fact struct {
	Source Source
	Name   string   // in lower case, with underscores
	Values []string // at least one

	// These describe a labelled value.
	Group      int  // the same number for the labels of one table or list on the page
	Peripheral bool // the value is in a header, a side bar or a form, where a site also says things about itself
}

// Path is where the fact is in the object that [Facts.JSON] returns.
func (f Fact) Path() jsonpath.Path { return jsonpath.Root.Key(string(f.Source)).Key(f.Name) }

// Facts are in the order of their sources, and then in the page's order. No two have the same source and name.
type Facts []Fact

// Read returns the facts on a page.
func Read(page *dom.Page) (all Facts) {
	all.addStructuredData(page)
	all.addLabelled(page.Root())
	all.addMeta(page)
	return all
}

// maxFacts bounds the work on a page that is one long table.
const maxFacts = 300

// add appends a fact, unless it is empty or its name is taken.
func (fs *Facts) add(fact Fact) {
	for i, text := range fact.Values {
		fact.Values[i] = value.Clean(text)
	}
	fact.Values = slices.DeleteFunc(fact.Values, func(text string) bool { return text == "" })
	isEmpty := fact.Name == "" || len(fact.Values) == 0
	if isEmpty || len(*fs) >= maxFacts {
		return
	}
	if !slices.ContainsFunc(*fs, func(other Fact) bool { return other.Source == fact.Source && other.Name == fact.Name }) {
		*fs = append(*fs, fact)
	}
}

// JSON returns the facts as an object with one member for each source. A fact with several values is an array.
func (fs Facts) JSON() string {
	var all jsonpath.Object
	for _, source := range Sources {
		var members jsonpath.Object
		for _, fact := range fs {
			if fact.Source == source {
				members.Add(fact.Name, textsJSON(fact.Values))
			}
		}
		all.Add(string(source), members.String())
	}
	return all.String()
}

func textsJSON(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = jsonpath.Quote(text)
	}
	if len(quoted) == 1 {
		return quoted[0]
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// Holds reports whether a path leads into the object that [Facts.JSON] returns.
func Holds(path jsonpath.Path) bool {
	return slices.ContainsFunc(Sources, func(source Source) bool { return path.Within(jsonpath.Root.Key(string(source))) })
}

var camelHump = regexp.MustCompile(`(\p{Ll}{2})(\p{Lu})`)

// Name returns the name for a label or a key: "Ships from:" and shipsFrom both give ships_from.
func Name(label string) string {
	return strings.Join(words(camelHump.ReplaceAllString(label, "$1 $2")), "_")
}

// Fold returns a text without case, spaces and punctuation, so that "In stock" and "InStock" compare as equal.
func Fold(text string) string { return strings.Join(words(text), "") }

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}
