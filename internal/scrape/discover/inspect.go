package discover

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/companion"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Inspection is what would be taken from a list, and why.
type Inspection struct {
	Result
	Records []record.Record // of the first batch
	Rows    []string        // their fields as a run would store them, with the typed companions
	Next    string          // the address of the next page or batch, if it has one of its own
	Total   int
}

// Inspect discovers a list and reads its first batch.
func (f *Finder) Inspect(ctx context.Context) (Inspection, error) {
	result, err := f.Discover(ctx)
	inspection := Inspection{Result: result}
	if err != nil {
		return inspection, err
	}
	var first source.Batch
	if result.Plan.Mode == source.Browser {
		live := drain.FromPage(source.NewLive(result.Session, f.Settings, result.Plan))
		defer live.Close()
		first, err = live.Next(ctx, source.Start)
	} else {
		replay := f.probe(result.Session, result.Plan)
		defer replay.Close()
		if first, err = peekFirst(ctx, replay); err == nil && !first.IsLast() {
			inspection.Next = replay.Address(first.Next)
		}
	}
	inspection.Records, inspection.Total = first.Records, first.Extent.Records
	inspection.MakeRows(f.Rules)
	return inspection, err
}

// MakeRows sets Rows from Records.
func (i *Inspection) MakeRows(rules *transform.Rules) {
	learner := companion.NewLearner(i.Plan.Convention(rules))
	for _, field := range rules.DetailFields() {
		learner.Exclude(field.Name) // it has the type that the profile gives it
	}
	for _, r := range i.Records {
		if rules.HasFields() || !learner.Observe(r) {
			break
		}
	}
	companions := learner.Set()
	i.Rows = nil
	for _, r := range i.Records {
		i.Rows = append(i.Rows, companions.Add(r))
	}
}

// unknownOrigin is where a saved page is taken to be from if nobody says. The domain is reserved, and so nobody's.
const unknownOrigin = "https://saved.invalid/"

// SnapshotOfFile returns the snapshot of a page that was saved under a name. The response's URL may be "".
func SnapshotOfFile(name string, response message.Response) (*survey.Snapshot, error) {
	if response.URL == "" {
		response.URL = unknownOrigin
	}
	page, err := survey.ServedPage(response)
	if err != nil {
		advice := "save the page as HTML, once it shows the list"
		if cause.Of(err) == cause.TooLarge {
			advice = hint.Of(err)
		}
		return nil, hint.Wrap(cause.Of(err).Errorf("%s", strings.Replace(err.Error(), message.PublicPage(response.URL), name, 1)), advice)
	}
	if canonical, ok := page.DOM().Find("link[rel=canonical][href^=http]").Attr("href"); ok && response.URL == unknownOrigin && canonical != unknownOrigin {
		response.URL = canonical
		return SnapshotOfFile(name, response)
	}
	return &survey.Snapshot{Address: response.URL, Served: page}, nil
}

// InspectSnapshot inspects a snapshot from the file of that name. It sends nothing, and so proves nothing.
// If the page has no list, the inspection may still have its next link.
func InspectSnapshot(name string, snapshot *survey.Snapshot, wanted survey.Wanted) (Inspection, error) {
	inspection := Inspection{Result: Result{Snapshot: snapshot}}
	if snapshot.AtRest == nil && snapshot.Served != nil {
		inspection.Next = pager.Next(snapshot.Served.DOM())
	}
	err := inspection.choose(wanted)
	if len(inspection.Survey) == 0 {
		err = hint.Wrap(fmt.Errorf("%w", &survey.NoListError{Address: name}), "if a script draws the list, inspect its address in place of the file")
	}
	if err != nil {
		return inspection, err
	}
	reading := inspection.Choice.Reading()
	chain := Chain(snapshot.Address, "", reading)
	shown, err := chain.Read(recipe.Position{}, inspection.Choice.Page.Response)
	if err != nil {
		return inspection, err
	}
	if inspection.Choice.IsSideList(snapshot, shown.Extent.Records) {
		inspection.Next, shown.Extent = "", pager.Extent{}
	}
	plan := source.Plan{Mode: source.HTTP, Why: "the records are in the HTML", Address: snapshot.Address, Recipe: &chain, Doubts: inspection.Choice.Doubts}
	contents, bindings := shown.Contents, []bind.Binding(nil)
	if inspection.Choice.Watched == nil && snapshot.AtRest != nil && !snapshot.Serves(inspection.Choice.Candidate) {
		plan.Mode, plan.Why = source.Browser, "a script draws the list, which was not moved on when the snapshot was taken"
	} else if w := inspection.Choice.Watched; w != nil && !w.FeedIsPage() {
		plan.Mode, plan.Why = source.Browser, "no call of the page can be replayed"
		if w.FeedCoversCards() && Objection(w.Feed) == nil {
			r := w.Feed.Recipe
			plan.Mode, plan.Why = source.API, fmt.Sprintf("%s %s feeds the list: %s; no replay was tried", r.Method, message.Public(r.URL), r.Describe())
			contents, bindings = w.Feed.Calls[0].Answer.Contents, w.Feed.Bindings
		}
	}
	plan.Scheme = record.Choose(contents.Records, contents.Form, bindings, anyKey)
	inspection.Plan, inspection.Total = plan, shown.Extent.Records
	inspection.Records, _ = plan.Scheme.Identify(contents.Records, contents.Form)
	for i, raw := range contents.Raws() {
		inspection.Records[i].Raw = raw
	}
	inspection.MakeRows(new(transform.Rules))
	inspection.addFinding("saved", "%s", plan.Why)
	return inspection, nil
}

// KeyWhy returns the clues behind the key.
func (i Inspection) KeyWhy() clue.List {
	form, samples := i.Plan.Scheme.Form, make([]string, len(i.Records))
	for n, r := range i.Records {
		samples[n] = r.Fields
		if form != record.Row && r.Raw != (record.Raw{}) {
			samples[n], _ = r.Raw.In(form)
		}
	}
	return record.Explain(i.Plan.Scheme, samples, form)
}

// WayOnWhy returns the clues behind the way from one batch to the next.
func (i Inspection) WayOnWhy() (clues clue.List) {
	fact := func(name, text string) { clues = append(clues, clue.Clue{Name: name, Text: text}) }
	if i.Plan.Direct {
		fact("data", cmp.Or(i.Plan.Unfollowed, i.Plan.Recipe.Describe()))
	}
	if w := i.Choice.Watched; w != nil {
		for _, move := range w.Moves {
			fact("move", move+" brought new cards")
		}
		if w.Ended {
			fact("ended", fmt.Sprintf("after %d cards, no move brought more", len(w.Cards)))
		}
		if w.FeedCoversCards() && !w.FeedIsPage() {
			for _, reason := range w.Feed.Reasons {
				fact("feed", reason)
			}
			return clues
		}
	}
	if i.Plan.Mode != source.HTTP || i.Snapshot == nil || i.Snapshot.Served == nil {
		return clues
	}
	for _, link := range pager.Candidates(i.Snapshot.Served.DOM()) {
		if link.Address == i.Next {
			clues = append(clues, link.Clues...)
		} else {
			fact("passed_over", fmt.Sprintf("%s, with a score of %.4g, was passed over: %s", link.Address, link.Clues.Score(), i.whyNot(link)))
		}
	}
	if len(clues) == 0 {
		fact("no_link", "no link on the page claims to lead to a next one")
	}
	return clues
}

// whyNot says why a link that claims to lead on is not followed.
func (i Inspection) whyNot(link pager.Candidate) string {
	switch {
	case !link.Credible:
		return "too little shows that it is a pager's"
	case i.Next != "":
		return "another link is likelier"
	}
	return "it brings no other records of this list"
}
