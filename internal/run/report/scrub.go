package report

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Scrubbed returns a copy of the report with the secrets removed from its texts.
func (r Report) Scrubbed(scrubber *secret.Scrubber) Report { return r.Rewritten(scrubber.Scrub) }

// Rewritten returns a copy of the report with each text that may quote an address passed through a function.
func (r Report) Rewritten(rewrite func(string) string) Report {
	r.Outcome, r.Warnings, r.Lists = rewriteOutcome(rewrite, r.Outcome), rewriteLines(rewrite, r.Warnings), slices.Clone(r.Lists)
	r.Doubts = slices.Clone(r.Doubts)
	for i, d := range r.Doubts {
		r.Doubts[i].Text = rewrite(d.Text)
	}
	for i := range r.Lists {
		list := &r.Lists[i]
		list.URL, list.Outcome, list.Story = rewrite(list.URL), rewriteOutcome(rewrite, list.Outcome), rewriteLines(rewrite, list.Story)
	}
	return r
}

func rewriteOutcome(rewrite func(string) string, o verdict.Outcome) verdict.Outcome {
	o.Reason, o.Hint = rewrite(o.Reason), rewrite(o.Hint)
	return o
}

func rewriteLines(rewrite func(string) string, lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = rewrite(line)
	}
	return lines
}
