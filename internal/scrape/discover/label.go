package discover

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// leadsOnByLabel tries the link of a page on which a chain would end, if that link claims to be the next page and
// only its address speaks against that. It reports whether the link leads to other records under the same title.
// A next chapter or month has a title of its own.
func (f *Finder) leadsOnByLabel(ctx context.Context, result *Result, plan source.Plan, page *survey.Page) (bool, error) {
	if page == nil || pager.Next(page.DOM()) != "" {
		return false, nil
	}
	request := message.Request{URL: pager.NextByLabel(page.DOM())}
	if request.URL == "" {
		return false, nil
	}
	response, err := getPage(ctx, result.Session, request)
	if err != nil {
		return survey.IsOutage(err), ctx.Err() // the drain loop will meet an outage too, and report it
	}
	result.Session.Keep(request, response)
	if next, err := survey.ServedPage(response); err != nil || !next.ContinuesTitleOf(page) {
		return false, nil
	}
	before, _ := plan.Recipe.Read(recipe.Position{}, page.Response) // a page that cannot be read has no records
	after, _ := plan.Recipe.Read(recipe.Position{}, response)
	return len(after.Records) > 0 && record.Compare(after.Records, before.Records) == record.Different, nil
}
