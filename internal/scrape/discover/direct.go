package discover

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// This file makes the plan for an address that is an API's own, and answers with data in place of a page.

// observeJSON asks the address for JSON, where a browser's Accept header may have got something else. If a list comes,
// and confirms reports true for its first record, the snapshot gets that answer.
func (f *Finder) observeJSON(ctx context.Context, result *Result, confirms func(record string) bool) (found bool) {
	wantsCards := f.Wanted.Card != "" || f.Wanted.Stored != nil && f.Wanted.Stored.Card != "" || f.Rules.WantsCards()
	if wantsCards || f.Mode == source.Browser || len(f.Visit.Steps) > 0 {
		return false
	}
	request := message.Request{URL: f.Visit.Address, Headers: map[string]string{"Accept": "application/json, */*;q=0.1"}}
	response, err := result.Session.Send(ctx, request)
	if err != nil || response.Err() != nil || !survey.IsData(response) {
		return false
	}
	if lists := infer.Lists(response); len(lists) == 0 || len(lists[0].Records) > 0 && !confirms(lists[0].Records[0]) {
		return false
	}
	result.Snapshot = &survey.Snapshot{Address: f.Visit.Address, Data: &survey.Data{Request: request, Response: response}}
	return true
}

func anyRecord(string) bool { return true }

// refusesBrowsers reports whether a response shows that the address has no page, and may have JSON.
func refusesBrowsers(response message.Response) bool {
	isXML := response.Err() == nil && response.IsDownload() && strings.HasSuffix(response.MediaType(), "xml")
	return isXML || response.Status == http.StatusNotAcceptable
}

// variesByAccept reports whether a response says that another Accept header may get another answer.
func variesByAccept(response message.Response) bool {
	names := strings.FieldsFunc(strings.Join(response.Header.Values("Vary"), ","), func(r rune) bool { return r == ',' || r == ' ' })
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "Accept") })
}

// observePrintedJSON is for a page that only prints an API's answer, as that of Django REST framework does.
func (f *Finder) observePrintedJSON(ctx context.Context, result *Result) {
	var printed string
	for _, block := range result.Snapshot.Served.DOM().Find("pre").Nodes {
		printed += dom.Text(block)
	}
	if !strings.Contains(printed, `":`) {
		return
	}
	f.observeJSON(ctx, result, func(record string) bool {
		keys := gjson.Get(record, "@keys").Array()
		return !slices.ContainsFunc(keys, func(key gjson.Result) bool { return !strings.Contains(printed, key.Raw) })
	})
}

// planFromData gives the result the plan for a list in the API's answer that its snapshot has.
func (f *Finder) planFromData(ctx context.Context, result *Result) error {
	data := result.Snapshot.Data
	if f.Mode == source.Browser || f.Wanted.Card != "" || f.Rules.WantsCards() {
		return hint.Wrap(cause.NoList.Errorf("%s is not a page but an API's answer, and has no cards", message.PublicPage(data.URL)),
			"leave out "+hint.ModeBrowser+" and the profile's selectors; a field names its value by a path, such as json: $.price")
	}
	if err := result.choose(f.Wanted); err != nil {
		return err
	}
	s, way, err := f.searchWayOrRestart(ctx, result)
	if err != nil {
		return err
	}
	if len(result.Survey) > 1 && f.Wanted.Number == 0 {
		if section := s.direct.OtherSection(); section != "" {
			way.signOfMore = fmt.Sprintf("%s has records of the same kind; %s takes one section", section, hint.List)
		}
	}
	result.midway = s.midway
	if result.Plan, err = s.plan(ctx, way); err == nil {
		result.addFinding("data", "%s", result.Plan.Why)
	}
	return err
}

// searchWayOrRestart searches from the address's own answer, and once more if that search finds a better first request.
func (f *Finder) searchWayOrRestart(ctx context.Context, result *Result) (*waySearch, way, error) {
	s, w, err := f.searchWay(ctx, result, *result.Snapshot.Data)
	if err != nil || w.outcome == goesOn {
		return s, w, err
	}
	if s.restart == nil && w.signOfMore != "" && !s.midway {
		err = s.tryLargerLimits(ctx)
	}
	from := s.restart
	if err != nil || from == nil {
		return s, w, err
	}
	if s, w, err = f.searchWay(ctx, result, from.Data); err == nil && w.outcome == noEffect {
		w.signOfMore = cmp.Or(w.signOfMore, s.signOfMoreAfter(from))
	}
	return s, w, err
}

// searchWay looks for the way from an answer to the next batch of the list that the result has chosen.
func (f *Finder) searchWay(ctx context.Context, result *Result, data survey.Data) (*waySearch, way, error) {
	var paths []jsonpath.Path
	for _, list := range result.Survey {
		paths = append(paths, list.Path())
	}
	direct, err := infer.NewDirect(data.Request, data.Response, result.Choice.Reading(), paths)
	if err != nil {
		return nil, way{}, err
	}
	if f.IgnoreTotal {
		direct.Recipe.Total, direct.Recipe.Pages = "", ""
	}
	s := &waySearch{trial: &trial{Finder: f, feed: direct.Feed, session: result.Session, guessing: true}, direct: direct, first: direct.Records()}
	if s.keys, err = f.schemeOfFound(s.first, record.JSON, nil, anyKey); err != nil {
		return nil, way{}, err
	}
	w, err := s.find(ctx)
	return s, w, err
}

// plan returns the plan for reading the list in a way.
func (s *waySearch) plan(ctx context.Context, w way) (plan source.Plan, err error) {
	r := w.recipe
	if w.outcome == goesOn {
		request, _ := r.Ask(w.second.at, nil) // it has been sent, so this cannot fail
		s.direct.Confirm(r, request, w.second.response)
		r = s.direct.Recipe
		s.addEvidence(record.CompareBatches(s.first, w.second.Records))
		s.keep(r, w.second)
	}
	if s.midway {
		r.Total, r.Pages, r.Facet = "", "", recipe.Facet{} // they also count the records before the address
	}
	s.keep(r, answer{response: s.direct.Calls[0].Answer.Response})
	plan = source.Plan{
		Mode: source.API, Recipe: &r, Direct: true, Unfollowed: w.signOfMore,
		Whole: !r.Paged(), Provisional: w.outcome != goesOn,
	}
	if s.Mode == source.HTTP {
		plan.Mode = source.HTTP
	}
	if plan.Scheme, err = s.scheme(s.direct.Raws(), nil, nil, anyKey); err != nil {
		return plan, err
	}
	if w.outcome == goesOn && !s.midway {
		plan, err = s.withLargerBatches(ctx, plan)
	}
	how := plan.Recipe.Describe()
	if w.signOfMore != "" && w.outcome != goesOn {
		how = "no way to a second batch was found"
	}
	plan.Why = fmt.Sprintf("the address is an API's own, with its records in %s: %s", r.Records, how)
	return plan, err
}

// withLargerBatches returns the plan with the largest page size that still leads through the list.
func (s *waySearch) withLargerBatches(ctx context.Context, plan source.Plan) (source.Plan, error) {
	r, firstBatch, err := s.enlarge(ctx, start{recipe: *plan.Recipe, first: s.first})
	if err != nil || firstBatch <= len(s.first) {
		return plan, drain.Interruption(ctx, err)
	}
	larger := plan
	larger.Recipe = &r
	first, err := s.firstBatch(ctx, s.session, larger)
	if err != nil {
		return plan, drain.Interruption(ctx, err)
	}
	if larger.Whole = first.IsLast() || first.Extent.Records == len(first.Records); larger.Whole {
		return larger, nil
	}
	if leadsOn, err := s.leadsOn(ctx, s.session, larger); err != nil || !leadsOn {
		return plan, drain.Interruption(ctx, err)
	}
	return larger, nil
}
