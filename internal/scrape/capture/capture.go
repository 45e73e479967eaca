// Package capture is what netcapture finds out about a page: its calls, the one that feeds its list, and a recipe
// for that call. Start with [Watch], which proves the recipe, or [Analyse], which sends nothing.
package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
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
	Card    string // the selector of the list's cards, if the page was watched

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
	found, err := finder.InChrome(ctx)
	c := &Capture{Address: finder.Visit.Address}
	if none, ok := errors.AsType[*survey.NoListError](err); ok {
		c.Calls, c.Why = sortedByNumber(none.Calls), "the page shows no list"
		return c, nil
	} else if err != nil {
		return nil, err
	}
	watched, served := found.Snapshot.Watched(), found.Snapshot.Served
	c.Calls, c.HasList, c.Card = sortedByNumber(watched.Calls), true, watched.Layout.Card
	c.noteFeed(watched.Feed)
	// The browser records a chain of next links only from its second page on, so the first page is tried over HTTP.
	if served != nil && found.Plan.Mode != source.API && !c.followsLinksFromPage(found.Plan.Recipe) {
		found = preferNextLinks(ctx, *finder, found)
	}
	if found.Plan.Mode == source.Browser {
		c.Why = found.Plan.Why
		return c, ctx.Err()
	}
	if inPage := found.Plan.InPage; inPage != nil {
		c.Why = fmt.Sprintf("the call works only through the page's own %s, so no command or script can send it; pagedrain run can", inPage.Client.Name())
		return c, ctx.Err()
	}
	c.adopt(found.Plan, found.Session.Tokens, served)
	// Our client adds the login's cookies by itself. A curl command or a script must be told them.
	if cookies := finder.Visit.LoginCookies(c.Recipe.URL); cookies != "" && c.Session[cookieLeaf] == "" {
		c.Recipe.Session = append(slices.DeleteFunc(c.Recipe.Session, func(at string) bool { return at == cookieLeaf }), cookieLeaf)
		c.Session[cookieLeaf] = cookies
	}
	return c, ctx.Err()
}

func sortedByNumber(calls []netcapture.Call) []netcapture.Call {
	return slices.SortedFunc(slices.Values(calls), func(a, b netcapture.Call) int { return a.Number - b.Number })
}

// followsLinksFromPage reports whether a recipe follows next links from the page itself.
func (c *Capture) followsLinksFromPage(r *recipe.Recipe) bool {
	return r != nil && r.FollowsLinks() && r.URL == c.Address
}

// preferNextLinks returns the plan for following the page's next links if that is proved, and the other plan if not.
func preferNextLinks(ctx context.Context, finder discover.Finder, other discover.Result) discover.Result {
	finder.Mode = source.HTTP
	if chain, err := finder.Discover(ctx); err == nil && !chain.Plan.Provisional && chain.Plan.Recipe.FollowsLinks() {
		return chain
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
func (c *Capture) adopt(plan source.Plan, session recipe.Session, served *survey.Page) {
	c.Recipe = plan.Recipe
	c.Proved = true
	c.Session = recipe.Session{}
	for _, address := range c.Recipe.Session {
		c.Session[address] = session[address]
	}
	c.noteKey(plan.Scheme)
	if served != nil && c.followsLinksFromPage(c.Recipe) {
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
