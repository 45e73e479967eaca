package drain

import (
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// conclude is for a pass that is over. It gives the list its outcome, or begins a second pass.
func (t *tally) conclude() source.Position {
	var outcome verdict.Outcome
	switch doubt := t.shortfall(); {
	case t.Unfinished != nil:
		outcome = *t.Unfinished
		outcome.Reason += t.sofar()
	case len(t.Holes) > 0:
		outcome = t.missing(t.Holes)
	case doubt != nil && t.Reread == "":
		t.Reread = doubt.Error()
		t.beginPass()
		return source.Start
	case doubt != nil:
		outcome = verdict.Because(verdict.Incomplete, fmt.Errorf("%w, also on a second reading", doubt))
	case t.Unproved && t.neverMoved() && !t.met():
		outcome = verdict.Because(verdict.Incomplete, hint.Wrap(cause.Stuck.Errorf("the profile's api section does not lead past the first batch, and nothing shows that the list ends there"),
			"check the names in count and carry; if the list is this short, give more, total or size"))
	case t.Total > 0 && t.inPass > t.Total+t.Total/10+5:
		outcome = verdict.Because(verdict.Incomplete, hint.Wrap(cause.Total.Errorf("the site says that it has %d records, and gave %d", t.Total, t.inPass),
			"check the last records: the site's total may be capped, or it may have gone on into another list"))
	case t.Total > 0:
		outcome = verdict.Outcome{Verdict: verdict.Complete, Reason: fmt.Sprintf("the list ended, and its records make up the site's total of %d", t.Total)}
	default:
		outcome = verdict.Outcome{Verdict: verdict.Complete, Reason: "the list ended, and nothing says that there is more"}
	}
	t.Outcome = &outcome
	return source.Nowhere
}

// shortfall returns the reason to think that records are missing from a pass that reached an end, if there is one.
func (t *tally) shortfall() error {
	short := func(format string, args ...any) error {
		return hint.Wrap(cause.Total.Errorf(format, args...), SplitHint)
	}
	switch {
	case t.Clashes > 0: // if a record has only changed, that will hardly happen twice
		return hint.Wrap(cause.Key.Errorf("records that differ have the same link, and were taken for one (%d times)", t.Clashes),
			"name the fields that tell them apart in a profile, such as key: [url, date, price]")
	case t.Reread != "" && t.merged():
		return nil
	case t.TotalChanged: // records that came or went have shifted the others, so that some may have slipped past
		return short("the site's total changed while the list was read (%d records came)", t.records())
	case t.unmet() && t.Total > 0:
		return short("the site says that it has %d records, and gave %d", t.Total, t.inPass)
	case t.unmet():
		return short("the site says that it has %d pages, and gave %d", t.leastPages(), t.Reached)
	case t.Total == 0 && t.inPass < t.Least:
		return short("the list ended after %d records, and an earlier pass showed that it goes on", t.inPass)
	case t.shifted() && (t.Reread == "" || t.Recovered):
		return hint.Wrap(cause.Shifted.Errorf("records moved while the list was read, so that some may have slipped past"),
			"sort the list by something that is unique and does not change, such as its id")
	}
	return nil
}

// merged reports whether the passes hold every record between them. They must have as many as there ever were,
// the last must have gone all the way, and no record that came may stand in for one that went.
func (t *tally) merged() bool {
	places := t.Served
	if !t.shifted() {
		places -= t.Echo * t.Echoes
	}
	return t.Total > 0 && t.records() >= t.MaxTotal && places >= t.Total && (!t.Rose || !t.Fell)
}

// stopAt ends the list at a limit, which does not excuse what is missing before it.
func (t *tally) stopAt(limit verdict.Outcome) {
	holes := slices.DeleteFunc(slices.Clone(t.Holes), func(h hole) bool { return h.PastEnd })
	switch {
	case t.Unfinished != nil:
		limit = *t.Unfinished
	case len(holes) > 0:
		limit = t.missing(holes)
	}
	t.Outcome = &limit
}

// unfinished is the outcome of a list that an error has stopped.
func (t *tally) unfinished(err error) verdict.Outcome {
	v := verdict.Incomplete
	switch {
	case t.records() > 0:
	case cause.Of(err) == cause.Robots:
		v = verdict.Disallowed
	default:
		v = verdict.Failed
	}
	return verdict.Because(v, err)
}

func (t *tally) missing(holes []hole) verdict.Outcome {
	outcome := holes[0].Outcome
	outcome.Reason = fmt.Sprintf("%d of the list's batches could not be had: %s%s", len(holes), outcome.Reason, t.sofar())
	return outcome
}

func (t *tally) sofar() string {
	switch {
	case t.records() == 0:
		return ""
	case t.Total > 0:
		return fmt.Sprintf(" (%d of %d records came)", t.records(), t.Total)
	}
	return fmt.Sprintf(" (%d records came)", t.records())
}

// IsCommonCap reports whether search engines are known to stop at so many results.
func IsCommonCap(records int) bool { return records == 1000 || records == 10_000 }
