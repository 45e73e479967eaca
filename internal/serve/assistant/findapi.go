package assistant

import (
	"context"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/api/snippet"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

type findAPIArguments struct {
	URL    string `json:"url" jsonschema:"The http or https address of a page that shows a list."`
	Python bool   `json:"python,omitempty" jsonschema:"Also give a Python script that reads the whole list."`
}

type findAPIBody struct {
	capture.JSON
	Curl     string   `json:"curl,omitempty" jsonschema:"A command that asks for the first batch."`
	Python   string   `json:"python,omitempty"`
	Warnings []string `json:"warnings,omitempty" jsonschema:"What the command or the script cannot do."`
}

func (s *server) findAPI(ctx context.Context, arguments findAPIArguments, _ *progress) (answer, error) {
	job, err := s.job(target{URL: arguments.URL})
	if err != nil {
		return answer{}, err
	}
	endTurn, err := s.turns.take(ctx, job.Site.Name)
	if err != nil {
		return answer{}, err
	}
	defer endTurn()
	var c *capture.Capture
	if err := s.runner.WithFinder(ctx, job, func(ctx context.Context, finder *discover.Finder) (err error) {
		c, err = capture.Watch(ctx, finder)
		return err
	}); err != nil {
		return answer{}, err
	}
	c.DropRunChecks()
	c.Redact(false)
	calls := distinctCalls(c)
	body := findAPIBody{JSON: c.JSON(calls)}
	if c.Recipe != nil {
		body.addSnippets(c, job, arguments.Python)
	}
	return answer{
		summary: summaryOfCapture(c) + fmt.Sprintf(" Of the page's %d calls, %d are listed: the first to each endpoint that brought data.", len(c.Calls), len(calls)),
		body:    body,
		ifCut:   "Do not use a request or a script that is shortened. The user can get it whole from the command netcapture; run reads the list in any case.",
	}, nil
}

// distinctCalls returns a call for each endpoint. Those that feed the list come first, so that they are never cut.
func distinctCalls(c *capture.Capture) []netcapture.Call {
	var feeding, others []netcapture.Call
	rows, _ := c.Fold(c.Calls)
	for _, row := range rows {
		if row.Feeds {
			feeding = append(feeding, row.Call)
		} else {
			others = append(others, row.Call)
		}
	}
	return append(feeding, others...)
}

func (b *findAPIBody) addSnippets(c *capture.Capture, job engine.Job, withPython bool) {
	list := c.SnippetList(job.UserAgent, job.Delay)
	var err error
	if b.Curl, err = snippet.Curl(list); err != nil {
		b.Warnings = append(b.Warnings, "there is no curl command: "+err.Error())
	}
	if !withPython {
		return
	}
	if b.Python, err = snippet.Python(list); err != nil {
		b.Warnings = append(b.Warnings, "there is no Python script: "+err.Error())
	} else if shortfall := snippet.Shortfall(list); shortfall != "" {
		b.Warnings = append(b.Warnings, shortfall)
	}
}

func summaryOfCapture(c *capture.Capture) string {
	switch {
	case !c.HasList:
		return "The page shows no list."
	case c.Recipe == nil:
		return "No call can be replayed; see why. The tool run can still read the list."
	}
	summary := "The recipe is the request that feeds the list, and a replay has proved it."
	if c.Gap != "" {
		summary += " It may MISS RECORDS; see its gap."
	}
	if len(c.Session) > 0 {
		summary += " It needs session values, which are never shown; " + secret.Placeholder + " stands for them."
	}
	return summary
}
