// Package snippet writes a recipe as a program that needs no pagedrain: [Curl] asks for the first batch, and
// [Python] reads the whole list. It sends nothing.
//
// A site's text only ever stands in a quoted literal, with its control characters escaped. The parts of the Python
// script are the files in python/; they follow package recipe, and refuse a recipe that they cannot follow.
package snippet

import (
	"fmt"
	"net/url"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// List is what a snippet is written from.
type List struct {
	Recipe  recipe.Recipe
	Session recipe.Session   // the values of the recipe's session leaves, or placeholders
	Sample  message.Response // the answer for the first batch, or for one like it
	Key     []jsonpath.Path  // what tells records apart; without it, the whole record does
	Proved  bool
	Gap     string // why the recipe may miss records, or ""

	UserAgent string
	Delay     time.Duration
}

// sendable returns the list's recipe with only the headers that can be sent, the User-Agent among them.
// A HAR file may hold anything, and curl takes a header that starts with @ for the name of a file.
func (l List) sendable() (recipe.Recipe, error) {
	r := l.Recipe.Clone()
	if address, err := url.Parse(r.URL); err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return r, fmt.Errorf("%q is no HTTP address", r.URL)
	}
	if r.Method == "" {
		r.Method = "GET"
	}
	if r.Headers["User-Agent"] == "" && l.UserAgent != "" {
		r.Headers["User-Agent"] = l.UserAgent
	}
	for name, value := range r.Headers {
		if !isHeader(name, value) {
			delete(r.Headers, name)
		}
	}
	return r, nil
}

func isHeader(name, value string) bool {
	return httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
}
