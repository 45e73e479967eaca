package source

import (
	"slices"
	"strings"
)

// Some sites add a page's own query to each of its links. After a click has changed that query, such as to
// ?rows=120, the same cards would seem new. The added part of their links is called the echo here.

// echoRemover takes out of a card's JSON the query parameters that the page has gained since it was opened.
func echoRemover(opened, current string) *strings.Replacer {
	var pairs []string
	for _, p := range parametersOf(current) {
		if !slices.Contains(parametersOf(opened), p) {
			pairs = append(pairs, "?"+p+"&", "?", "&"+p+"&", "&", "?"+p+`"`, `"`, "&"+p+`"`, `"`)
		}
	}
	return strings.NewReplacer(pairs...)
}

func parametersOf(address string) []string {
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	return strings.FieldsFunc(query, func(c rune) bool { return c == '&' })
}

// withoutEcho returns the drawing under the name that it has without the echo. Its record stays as the page shows it.
func (d drawing) withoutEcho(remover *strings.Replacer) drawing {
	name := nameOf(remover.Replace(d.raw.Card))
	d.name, d.hasEcho = name, name != d.name
	return d
}
