package capture

import (
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/api/snippet"
	"github.com/pagedrain/pagedrain/netcapture"
)

// DropRunChecks removes the recipe's facet and spill. They serve only the checks of a run, and no output can hold them.
func (c *Capture) DropRunChecks() {
	if c.Recipe != nil {
		c.Recipe.Facet, c.Recipe.Spill = recipe.Facet{}, recipe.Spill{}
	}
}

// SnippetList returns what a curl command or a script is written from. The capture must have a recipe.
func (c *Capture) SnippetList(userAgent string, delay time.Duration) snippet.List {
	return snippet.List{
		Recipe: *c.Recipe, Session: c.Session, Sample: c.Sample, Key: c.Key, Proved: c.Proved, Gap: c.Gap, UserAgent: userAgent, Delay: delay,
	}
}

// JSON is what netcapture --json writes, and what the tool find_api answers. Its form is promised to users.
type JSON struct {
	URL      *string        `json:"url"`
	Calls    []callJSON     `json:"calls"`
	Recipe   *RecipeJSON    `json:"recipe"`
	Session  recipe.Session `json:"session,omitempty"`
	Why      string         `json:"why,omitempty"`
	Evidence []string       `json:"evidence"`
}

// RecipeJSON is a recipe, and how far it can be trusted.
type RecipeJSON struct {
	recipe.Recipe
	Proved bool   `json:"proved"`
	Gap    string `json:"gap,omitempty"`
}

type callJSON struct {
	Number       int             `json:"number"`
	Kind         netcapture.Kind `json:"kind"`
	Method       string          `json:"method"`
	URL          string          `json:"url"`
	Body         string          `json:"request_body,omitempty"`
	Status       int             `json:"status"`
	Type         string          `json:"type"`
	Bytes        int             `json:"bytes"`
	Milliseconds int64           `json:"milliseconds"`
	Feeds        bool            `json:"feeds"`
	Failure      string          `json:"failure,omitempty"`
}

// JSON returns the capture with some of its calls.
func (c *Capture) JSON(calls []netcapture.Call) JSON {
	out := JSON{Calls: []callJSON{}, Session: c.Session, Why: c.Why, Evidence: append([]string{}, c.Evidence...)}
	if c.Address != "" {
		out.URL = new(c.Address)
	}
	for _, call := range calls {
		out.Calls = append(out.Calls, callJSON{
			Number: call.Number, Kind: call.Kind, Method: call.Method, URL: call.URL, Body: string(call.RequestBody), Status: call.Status,
			Type: infer.Response(call).MediaType(), Bytes: len(call.Body), Milliseconds: call.Took.Milliseconds(),
			Feeds: slices.Contains(c.Feeding, call.Number), Failure: call.Failure,
		})
	}
	if c.Recipe != nil {
		out.Recipe = &RecipeJSON{*c.Recipe, c.Proved, c.Gap}
	}
	return out
}
