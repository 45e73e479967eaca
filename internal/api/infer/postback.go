package infer

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

// AsPostback returns a recipe of postbacks from the page at an address, if that explains the feed: each call is
// the form of the answer before it, with the pager's next control pressed and the same additions by the page's script.
func (f *Feed) AsPostback(address string, calls []netcapture.Call) (recipe.Recipe, bool) {
	page := slices.IndexFunc(calls, func(c netcapture.Call) bool {
		return c.Kind == netcapture.Document && c.Method == http.MethodGet && c.Status == http.StatusOK && message.Origin(c.URL) == message.Origin(address)
	})
	if page < 0 || f.Recipe.Cards == nil || f.Recipe.Records != "" || f.Calls[0].Method != http.MethodPost {
		return recipe.Recipe{}, false
	}
	bare := recipe.PostbackFrom(address, f.Recipe.Reading, recipe.Postback{Scripted: true}).Clone()
	learned := recipe.Postback{Scripted: true, Headers: scriptHeaders(f.Calls[0].Request)}
	at, previous := recipe.Position{}, Response(calls[page])
	for i, call := range f.Calls {
		batch, err := bare.Read(at, previous)
		if err != nil || batch.Next == nil {
			return recipe.Recipe{}, false
		}
		at, previous = *batch.Next, call.Answer.Response
		expected, err := bare.Ask(at, nil)
		added, isForm := addedFields(call.Request, expected, at.Form.Control.Name)
		if err != nil || !isForm || i > 0 && !slices.Equal(added, learned.Fields) {
			return recipe.Recipe{}, false
		}
		learned.Fields = added
	}
	return recipe.PostbackFrom(address, f.Recipe.Reading, learned), !holdsSecret(learned)
}

// addedFields returns the fields of a request that the expected one lacks, with a placeholder for the control's name.
// It reports false unless the request posts a form to the expected address.
func addedFields(sent, expected message.Request, control string) (added []dom.Field, isForm bool) {
	sentFields, err := url.ParseQuery(sent.Body)
	expectedFields, _ := url.ParseQuery(expected.Body) // the recipe has encoded it
	if err != nil || sent.URL != expected.URL || !strings.HasPrefix(sent.Headers["Content-Type"], expected.Headers["Content-Type"]) {
		return nil, false
	}
	// The name may be the whole text, or follow that of its panel, as in "results|pager$next".
	generalize := func(text string) string {
		if before, ok := strings.CutSuffix(text, control); ok && control != "" {
			return before + recipe.ControlPlaceholder
		}
		return text
	}
	for _, name := range slices.Sorted(maps.Keys(sentFields)) {
		if slices.Equal(sentFields[name], expectedFields[name]) {
			continue
		}
		for _, value := range sentFields[name] {
			added = append(added, dom.Field{Name: generalize(name), Value: generalize(value)})
		}
	}
	return added, true
}

// scriptHeaders returns the headers of a request that the page's script has set, such as Faces-Request.
func scriptHeaders(request message.Request) map[string]string {
	headers := maps.Clone(request.Headers)
	for _, name := range []string{"Accept", "Accept-Language", "Content-Type", "Cookie", "Origin", "Referer"} {
		delete(headers, name)
	}
	return headers
}

// holdsSecret reports whether storing a postback would store a value of the session.
func holdsSecret(postback recipe.Postback) bool {
	for name, value := range postback.Headers {
		if secret.Is(name, value) {
			return true
		}
	}
	return slices.ContainsFunc(postback.Fields, func(f dom.Field) bool { return secret.Is(f.Name, f.Value) })
}
