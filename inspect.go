package pagedrain

import (
	"context"
	"encoding/json"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/preview"
)

// Inspect shows what [Client.Run] would take from a page, and stores no record. Of a profile's addresses it looks at
// the first. A page without a list is an error.
func (c *Client) Inspect(ctx context.Context, job Job) (Survey, error) {
	checked, err := job.forEngine(c.runner().Options())
	if err != nil {
		return Survey{}, c.tell(err, job.input()...)
	}
	mask := checked.Site.Mask() // the page's links repeat the profile's credentials
	inspection, err := c.runner().Inspect(ctx, checked)
	if err != nil {
		return Survey{}, c.tell(hint.Rewrite(err, mask.Hide), job.input()...)
	}
	var survey Survey
	text, err := json.Marshal(preview.JSONOf(inspection, false))
	if err == nil {
		err = json.Unmarshal(mask.HideJSON(text), &survey)
	}
	return survey, err
}

// A Survey is what would be taken from a page, and how. Its JSON has the names that the command pagedrain inspect uses.
type Survey struct {
	Mode    string      `json:"mode"`            // "http", "api" or "browser"
	Why     string      `json:"why"`             // that mode, in a sentence
	Card    string      `json:"card,omitempty"`  // the CSS selector of a record's element; empty if the records are JSON
	Fields  []string    `json:"fields"`          // the names of the columns
	Key     []string    `json:"key"`             // the fields that tell records apart
	Records []Row       `json:"records"`         // of the first batch only
	Next    string      `json:"next,omitempty"`  // the address of the next batch, if it has one of its own
	Total   int         `json:"total,omitempty"` // as the site states it, or 0
	Lists   []Candidate `json:"lists"`           // all the page's lists, with the one that is taken first
	Doubts  []Doubt     `json:"doubts,omitempty"`
}

// A Candidate is one of the lists on a page.
type Candidate struct {
	Number int    `json:"number"` // for [Job.List]
	Card   string `json:"card,omitempty"`
	Count  int    `json:"count"`  // of the records that were seen
	Sample Row    `json:"sample"` // one of them
}
