package report

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Scrubbed returns a copy of the report with the secrets removed from its texts.
func (r Report) Scrubbed(scrubber *secret.Scrubber) Report {
	r.Outcome, r.Warnings, r.Lists = scrubOutcome(scrubber, r.Outcome), scrubLines(scrubber, r.Warnings), slices.Clone(r.Lists)
	r.Doubts = slices.Clone(r.Doubts)
	for i, d := range r.Doubts {
		r.Doubts[i].Text = scrubber.Scrub(d.Text)
	}
	for i := range r.Lists {
		list := &r.Lists[i]
		list.URL, list.Outcome, list.Story = scrubber.Scrub(list.URL), scrubOutcome(scrubber, list.Outcome), scrubLines(scrubber, list.Story)
	}
	return r
}

func scrubOutcome(scrubber *secret.Scrubber, o verdict.Outcome) verdict.Outcome {
	o.Reason, o.Hint = scrubber.Scrub(o.Reason), scrubber.Scrub(o.Hint)
	return o
}

func scrubLines(scrubber *secret.Scrubber, lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = scrubber.Scrub(line)
	}
	return lines
}
