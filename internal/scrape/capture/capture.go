// Package capture is what netcapture finds out about a page: its calls, the one that feeds its list, and a recipe
// for that call. Start with [Watch], which proves the recipe, or [Analyse], which sends nothing.
package capture

import (
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

const cookieLeaf = "header.Cookie"

// Capture is a page's calls and what they show. It holds secrets until [Capture.Redact] is called.
type Capture struct {
	Address string // of the page, or "" if the calls do not tell
	Calls   []netcapture.Call
	Feeding []int // the numbers of the calls that feed the list
	HasList bool
	Card    string

	Recipe   *recipe.Recipe // with its session leaves blank; nil if nothing can be replayed
	Session  recipe.Session
	Key      []jsonpath.Path
	Sample   message.Response // an answer of the recipe's call
	Proved   bool
	Why      string // why there is no recipe, or why it is not proved
	Gap      string // why the recipe may miss records
	Evidence []string
	Rivals   []string // the addresses of other calls with a list, where no cards could tell which is meant

	feed *infer.Feed
}

// Watch opens the finder's page in Chrome, moves its list on, and proves a recipe if it can.
// A page without a list is no error.
func Watch(ctx context.Context, finder *discover.Finder) (*Capture, error) {
	// Whatever is wrong with the page, the browser meets it too, and may get past it.
	var served *discover.Served
	if response, err := finder.Visit.Send(ctx, message.Request{URL: finder.Visit.Address}); err == nil && response.Err() == nil {
		served, _ = discover.Parse(response)
	}
	found, err := finder.Watch(ctx, served)
	c := &Capture{Address: finder.Visit.Address, Calls: found.Evidence.Calls}
	slices.SortFunc(c.Calls, func(a, b netcapture.Call) int { return a.Number - b.Number })
	if _, none := errors.AsType[*source.NoListError](err); none {
		c.Why = "the page shows no list"
		return c, nil
	} else if err != nil {
		return nil, err
	}
	c.HasList = true
	c.Card = found.Evidence.Layout.Card
	c.noteFeed(found.Feed)
	plan := found.Plan
	// The browser sees a chain of pages only from its second on.
	if served != nil && plan.Mode != source.API && !c.startsChain(plan.Recipe) {
		plan = chainOr(ctx, *finder, plan)
	}
	if plan.Mode == source.Browser {
		c.Why = plan.Why
		return c, ctx.Err()
	}
	c.adopt(plan, finder.Visit.Session, served)
	// Our client adds the login's cookies by itself, and another would not.
	if cookies := finder.Visit.Client.LoginCookies(c.Recipe.URL); cookies != "" && c.Session[cookieLeaf] == "" {
		c.Recipe.Session = append(slices.DeleteFunc(c.Recipe.Session, func(at string) bool { return at == cookieLeaf }), cookieLeaf)
		c.Session[cookieLeaf] = cookies
	}
	return c, ctx.Err()
}

// startsChain reports whether a recipe follows next links from the page itself.
func (c *Capture) startsChain(r *recipe.Recipe) bool {
	return r != nil && r.FollowsLinks() && r.URL == c.Address
}

// chainOr returns the plan for following the page's next links if they lead on, and else the other plan.
func chainOr(ctx context.Context, finder discover.Finder, other source.Plan) source.Plan {
	finder.Mode = source.HTTP
	if plan, err := finder.Discover(ctx); err == nil && !plan.Provisional {
		return plan
	}
	return other
}

func (c *Capture) noteFeed(feed *infer.Feed) {
	if feed == nil {
		return
	}
	c.feed = feed
	c.Evidence = slices.Clone(feed.Reasons)
	for _, call := range feed.Calls {
		c.Feeding = append(c.Feeding, call.Number)
	}
}

// notePage counts the page at an address among the calls that feed the list.
func (c *Capture) notePage(address string) {
	if at := slices.IndexFunc(c.Calls, func(call netcapture.Call) bool { return call.URL == address }); at >= 0 {
		c.Feeding = append(c.Feeding, c.Calls[at].Number)
	}
}

// adopt takes over a plan that discovery has proved.
func (c *Capture) adopt(plan source.Plan, session recipe.Session, served *discover.Served) {
	c.Recipe = plan.Recipe
	c.Proved = true
	c.Session = recipe.Session{}
	for _, address := range c.Recipe.Session {
		c.Session[address] = session[address]
	}
	c.noteKey(plan.Scheme)
	if served != nil && c.startsChain(c.Recipe) {
		c.Sample = served.Response
		c.Evidence = []string{plan.Why}
		c.notePage(served.URL)
	} else {
		c.Sample = c.feed.Calls[0].Answer.Response
		c.Evidence = append(c.Evidence, "a replay without the browser brought the records that the browser got")
	}
	if len(plan.Head) > 0 {
		c.Gap = "the first records of the list are only on the page, and the call does not give them"
	}
}

func (c *Capture) noteKey(scheme record.Scheme) {
	// A key that is an address without its query has no path of its own.
	if scheme.Form == c.Recipe.Form() && !scheme.NoQuery {
		c.Key = slices.Concat(scheme.Key, scheme.TieBreaker)
	}
}
