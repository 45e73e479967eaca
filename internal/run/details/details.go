// Package details reads the detail pages that are due in a run. Start with [Read]. Package publish says which pages
// are due, package crawl takes them through the queue, and package detailpage says how one page is read.
package details

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/crawl"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// Options say which pages to read, and where to commit them.
type Options struct {
	crawl.Options
	DB          *sql.DB
	Due         [][]publish.DuePage  // for each of the site's lists
	AlreadyRead int                  // how many pages were read before the run was resumed
	Known       detailfields.Learned // what earlier pages have taught
	MayBrowse   bool
}

// A pageCrawl is one call of [Read].
type pageCrawl struct {
	options    Options
	reader     *detailpage.Reader
	isPrepared bool
	plan       []byte // the fields that the first pages have shown, as JSON; nil if the profile names the fields
}

// Read reads the pages that are due. Its contexts and results are those of [crawl.Job.Run].
func Read(ctx, reading context.Context, options Options) (publish.CrawlResult, error) {
	site := options.Site
	c := &pageCrawl{options: options}
	c.reader = detailpage.NewReader(site.Rules, options.MayBrowse, func(note string) { options.OnNote(site.Addresses[0], note) })
	return crawl.Job[publish.DuePage]{
		Options: options.Options, QueueList: publish.DetailList, Plural: "detail pages", Due: options.Due,
		Address: func(page publish.DuePage) string { return page.Address },
		Prepare: c.prepare, Plan: func() []byte { return c.plan }, Fetch: c.readPage, SuggestsOutage: siteMayBeDown,
		Milestone: func(tried, due int) drain.Milestone {
			return drain.Milestone{Details: options.AlreadyRead + tried, DetailsDue: options.AlreadyRead + due}
		},
	}.Run(ctx, reading)
}

// prepare looks at the first pages of the first list that has any.
func (c *pageCrawl) prepare(ctx context.Context, session *visit.Session, pages []publish.DuePage) {
	if c.isPrepared {
		return
	}
	c.isPrepared = true
	var subjects []detailpage.Subject
	for _, page := range pages[:min(len(pages), detailfields.Samples)] {
		subjects = append(subjects, c.subject(page, ""))
	}
	if c.options.Site.Profile.Detail.FindsFields() {
		c.plan, _ = json.Marshal(c.reader.Learn(ctx, session, c.options.Known, subjects)) // plain data always encodes
	}
	c.reader.FindPlaceholders(ctx, session, subjects)
}

func (c *pageCrawl) readPage(ctx context.Context, session *visit.Session, page publish.DuePage) (record.Record, error) {
	stored, err := dataset.Lookup(ctx, c.options.DB, c.options.Site.Profile.Name, page.StoredKey)
	if err != nil {
		return record.Record{}, err
	}
	return c.reader.Read(ctx, session, c.subject(page, stored.Fields))
}

// subject returns a page that is due as the site knows it, with the credentials put back. stored is its record's stored fields.
func (c *pageCrawl) subject(page publish.DuePage, stored string) detailpage.Subject {
	mask := c.options.Site.Mask
	return detailpage.Subject{
		Address: mask.RevealLink(page.Address), Row: string(mask.RevealJSON([]byte(page.Row))), Stored: string(mask.RevealJSON([]byte(stored))),
	}
}

// siteMayBeDown reports whether a page's failure may be that of the whole site, and not just of its address.
func siteMayBeDown(err error) bool {
	return !slices.Contains([]cause.Cause{cause.NotFound, cause.Robots, cause.Unsafe}, cause.Of(err))
}
