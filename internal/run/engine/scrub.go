package engine

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// public returns the report with no secret in what it says in words.
func (r Report) public(scrubber *secret.Scrubber) Report {
	r.Outcome, r.Warnings, r.Lists = scrubbedOutcome(scrubber, r.Outcome), scrubbed(scrubber, r.Warnings), slices.Clone(r.Lists)
	r.Doubts = slices.Clone(r.Doubts)
	for i, d := range r.Doubts {
		r.Doubts[i].Text = scrubber.Scrub(d.Text)
	}
	for i := range r.Lists {
		list := &r.Lists[i]
		list.URL, list.Outcome, list.Story = scrubber.Scrub(list.URL), scrubbedOutcome(scrubber, list.Outcome), scrubbed(scrubber, list.Story)
	}
	return r
}

func scrubbedOutcome(scrubber *secret.Scrubber, o verdict.Outcome) verdict.Outcome {
	o.Reason, o.Hint = scrubber.Scrub(o.Reason), scrubber.Scrub(o.Hint)
	return o
}

func scrubbed(scrubber *secret.Scrubber, lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = scrubber.Scrub(line)
	}
	return lines
}
