// Package preview shows what a run would take from a list, and stores nothing.
//
// [Inspect] reads a list's first batch, [JSONOf] gives that its promised form, and [NewDraft] makes a first profile of it.
//
// [Take] does these for a person who picks columns by sight. Its [Look] holds a picture of the page and the first raw
// records, so that [Look.Rows], [Look.Picks] and [Look.Detail] can answer for any profile with no further request.
package preview

import (
	"context"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// Look is what was seen of a page and of one of its lists. It is safe for concurrent use; its fields must not be changed.
type Look struct {
	Picture   *Picture
	NoPicture string // why Picture is nil, in plain words
	Lists     []List // by their numbers
	Doubts    []string
	Total     int // the site's own count of the records, or 0
	// Draft is the profile that was looked at, with a card and fields if it had no fields. It is nil if there is no list.
	Draft *Draft

	job     engine.Job
	stored  engine.Stored
	page    *heldPage
	seen    time.Time
	plan    source.Plan
	how     string          // see [Table.How]
	records []record.Record // of the first batch
	cards   []record.Raw    // the first cards, each with the API's object if that is known
	offers  []offer
	own     ownPages
}

// maxRecords is how many records a look holds: enough to show a column's rarer values, and quick to read at each edit.
const maxRecords = 50

// Take looks at the first address of a job's site, at the engine's pace and in its browser. A site that has been run
// is looked at as its next run would, unless the job is to rediscover. progress, which may be called from several
// goroutines, is told what is happening.
//
// A page with no list gives a look with nothing but its picture, and the error. After any other look, the caller must
// call [Look.ReadOwnPages].
func Take(ctx context.Context, e *engine.Engine, job engine.Job, progress func(Progress)) (l *Look, err error) {
	var stored engine.Stored
	if !job.Rediscover {
		if stored, err = e.Stored(ctx, job.Site); err != nil {
			return nil, err
		}
	}
	err = e.WithFinder(ctx, job, func(ctx context.Context, finder *discover.Finder) (err error) {
		l, err = takeWith(ctx, finder, job, stored, progress)
		return err
	})
	return l, err
}

func takeWith(ctx context.Context, finder *discover.Finder, job engine.Job, stored engine.Stored, progress func(Progress)) (*Look, error) {
	if stored.Plan != nil {
		finder.KeepTo(*stored.Plan)
		finder.Stored = stored.Plan
	}
	reportActivities(finder.Visit, progress)
	secrets := secretsOf(job.Site, finder.Visit)

	progress(Progress{Text: "Looking for lists on the page"})
	inspection, err := finder.Inspect(ctx)
	if err != nil && !showsPage(inspection, err) {
		return nil, secrets.inError(err)
	}
	l := &Look{job: job, stored: stored, page: holdPage(inspection, secrets), seen: time.Now()}
	if err == nil {
		progress(Progress{Text: foundText(inspection)})
	}
	l.page.photograph(ctx, finder.Visit, inspection, progress)
	l.Picture, l.NoPicture = l.page.picture, l.page.noPicture
	if err != nil {
		return l, secrets.inError(err)
	}
	l.takeList(inspection, inspection.Choice.Number)
	if len(job.Site.Fields) == 0 && job.Site.Detail.FindsFields() { // the draft must name the columns that those pages give
		progress(Progress{Text: "Reading the first records' own pages"})
		l.own.read(func() (detailpage.Preview, error) { return l.readWith(ctx, finder) })
	}
	l.draft(inspection, finder.Rules)
	return l, ctx.Err()
}

// takeList holds what an inspection has shown of the page's list of that number.
func (l *Look) takeList(inspection discover.Inspection, number int) {
	l.plan, l.Total, l.how = inspection.Plan, inspection.Total, howText(inspection.Plan)
	l.plan.Recording = nil // it has the whole list
	l.records = firstOf(inspection.Records, maxRecords)
	l.cards = cardsOf(inspection)
	l.Lists = l.page.listsWith(number)
	for _, d := range inspection.Plan.Doubts {
		l.Doubts = append(l.Doubts, l.page.secrets.inMessage(doubtText(d, inspection.Survey)))
	}
	if count := len(l.job.Site.URL); count > 1 {
		l.Doubts = append(l.Doubts, fmt.Sprintf("Only the first of the site's %d addresses was looked at. The columns must suit them all.", count))
	}
	l.own.done = make(chan struct{})
}

// draft sets the look's Draft, and what can be added to that.
func (l *Look) draft(inspection discover.Inspection, rules *transform.Rules) {
	site := l.job.Site
	if len(site.Fields) > 0 {
		l.Draft = &Draft{Profile: site}
	} else {
		if found, isRead := l.own.result(); isRead {
			site.Detail, inspection = &found.Detail, withOwnPages(inspection, rules, found)
		}
		l.Draft = new(newDraft(site, inspection, l.stored.Examples))
		l.Draft.keepStoredColumns(l.stored)
		l.Doubts = append(l.Doubts, draftDoubts(*l.Draft, len(l.stored.Columns) > 0)...)
		for name, example := range l.Draft.examples {
			l.Draft.examples[name] = l.page.secrets.inData(example)
		}
	}
	l.stored.Examples = nil
	l.offers = l.findOffers(layoutOf(inspection))
}

// Size is about how many bytes the look holds, with what it shares with the looks at the page's other lists.
func (l *Look) Size() int {
	raws := append(rawsOf(l.records), l.cards...)
	if l.plan.Samples != nil {
		raws = append(raws, l.plan.Samples.Pairs...)
	}
	found, _ := l.own.result()
	for _, raw := range found.Pages {
		raws = append(raws, raw)
	}
	size := l.page.size()
	for _, raw := range raws {
		size += len(raw.JSON) + len(raw.Card) + len(raw.HTML)
	}
	return size
}

// firstOf returns a copy of the first items, so that the others can be freed.
func firstOf[T any](items []T, count int) []T {
	return append([]T(nil), items[:min(len(items), count)]...)
}
