// Package verdict holds the words that say whether a list or a run got everything. It decides none of them.
//
// A verdict is given at five levels, each by one function. A level reads the verdicts below it and makes its own;
// it never changes theirs.
//
//   - A list, or a part of a split list, from how it ended and what is missing: judge, in scrape/drain.
//   - A split list, from its parts: judge, in run/split.
//   - A list at the gate, from its rejects and its last published size: judgeAtGate, in run/publish.
//   - The site, from its lists, its detail pages and its login: judgeSite, in run/publish.
//   - A run that was abandoned, or refused because its site was busy: Aborted, in run/report.
package verdict

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// Verdict says whether a run got everything.
type Verdict string

// The verdicts; docs/reference/verdicts.md says what leads to each.
const (
	Complete   Verdict = "complete"
	Capped     Verdict = "capped"
	Incomplete Verdict = "incomplete"
	Withheld   Verdict = "withheld"
	Disallowed Verdict = "disallowed"
	Failed     Verdict = "failed"
)

// All lists the verdicts, best first.
var All = []Verdict{Complete, Capped, Incomplete, Withheld, Disallowed, Failed}

// WorseThan reports whether v is further from complete than the other.
func (v Verdict) WorseThan(other Verdict) bool {
	return slices.Index(All, v) > slices.Index(All, other)
}

// Published reports whether a run with this verdict has changed the site's records.
func (v Verdict) Published() bool { return !v.WorseThan(Incomplete) }

// Succeeded reports whether a run with this verdict has brought all that was asked for.
func (v Verdict) Succeeded() bool { return !v.WorseThan(Capped) }

// Outcome is a verdict with its explanation.
type Outcome struct {
	Verdict Verdict     `json:"verdict"`
	Reason  string      `json:"reason"`
	Cause   cause.Cause `json:"cause"`
	Hint    string      `json:"hint,omitempty"`
}

// Because returns the outcome whose reason, cause and hint are those of an error.
func Because(v Verdict, err error) Outcome {
	return Outcome{Verdict: v, Reason: err.Error(), Cause: cause.Of(err), Hint: hint.Of(err)}
}

// Err is the inverse of [Because]: it returns an error with the outcome's reason, cause and hint.
func (o Outcome) Err() error { return hint.Wrap(o.Cause.Errorf("%s", o.Reason), o.Hint) }
