package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/jsonpath"
)

// Prepare fills in what a person may leave out of a recipe, and returns all that is wrong with it.
func (r *Recipe) Prepare() error {
	headers := map[string]string{}
	for name, value := range r.Headers {
		headers[http.CanonicalHeaderKey(name)] = value
	}
	r.Headers, r.Method = headers, strings.ToUpper(r.Method)
	if r.Body != "" {
		r.Method = cmp.Or(r.Method, http.MethodPost)
		usual := map[bool]string{true: "application/json", false: "application/x-www-form-urlencoded"}[gjson.Valid(r.Body)]
		headers["Content-Type"] = cmp.Or(headers["Content-Type"], usual)
	}

	var problems []error
	complain := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	if r.Method != "" && r.Method != http.MethodGet && r.Method != http.MethodPost {
		complain("the method %s may change something on the site; only GET and POST are sent", r.Method)
	}
	if r.Records == "" && r.Cards == nil {
		complain("say where the records are, such as records: $.items")
	}
	paths := []jsonpath.Path{r.Records, r.Order, r.Except, r.Unwrap}
	sources := []Source{r.More, r.Done, r.Total, r.Pages}
	for _, c := range r.Counters {
		if c.By != ByPage && c.By != ByOffset && c.By != ByEnd {
			complain("count %s by page, offset or end", c.At)
		}
		if c.By == ByEnd && r.Size.Value == 0 {
			complain("counting %s by end needs size, such as size: {value: 20}", c.At)
		}
	}
	var selectors []string
	if r.Cards != nil {
		selectors = append(selectors, r.Cards.Card)
	}
	for _, token := range r.Refreshed {
		sources = append(sources, cmp.Or(token.From, "(nothing)"))
		if !slices.Contains(r.Session, token.At) {
			r.Session = append(r.Session, token.At)
		}
	}
	session := Session{}
	for _, address := range r.Session {
		session[address] = ""
	}
	later := Position{Batch: 1}
	for _, c := range r.Carried {
		sources, later.Carried = append(sources, cmp.Or(c.From, "(nothing)")), append(later.Carried, r.URL)
		if !slices.Contains(Conversions, c.As) {
			complain("as: %s is none of %s", c.As, Conversions[1:])
		}
		if c.First != "" && c.First != Omit && c.First != Null {
			complain("first: %s is neither %s nor %s", c.First, Omit, Null)
		}
	}
	for _, source := range sources {
		kind, name, _ := strings.Cut(string(source), ".")
		switch {
		case source.InLastRecord() || strings.HasPrefix(kind, "$"):
			paths = append(paths, source.path())
		case kind == "href":
			selectors = append(selectors, name)
		case source != "" && (name == "" || !slices.Contains([]string{"header", "link", "html"}, kind)):
			complain("%s is no place in an answer; write $.path, last.path, header.Name, link.next or html.next", source)
		}
	}
	// A selector that cannot be read finds no next link, which would look like the end of the list.
	for _, selector := range selectors {
		if _, err := cascadia.Compile(selector); err != nil {
			complain("the selector %q cannot be read: %w", selector, err)
		}
	}
	for _, path := range paths {
		if _, err := path.Compile(); path != "" && err != nil {
			problems = append(problems, err)
		}
	}
	if r.Size.Value < 0 || r.Size.At != "" && r.Size.Value == 0 {
		complain("size needs a value above 0")
	}
	_, firstErr := r.Ask(Position{}, session)
	_, laterErr := r.Ask(later, nil)
	if err := cmp.Or(laterErr, firstErr); err != nil {
		complain("%w; a leaf's address starts with url, path, query, body or header", err)
	}
	return errors.Join(problems...)
}
