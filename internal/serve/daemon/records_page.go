package daemon

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

// A PageQuery asks for some rows of a site's table.
type PageQuery struct {
	browse.Selection
	Status        dataset.Status
	Offset, Limit int
}

// A RecordsPage is the answer to a [PageQuery]. Its rows must not be changed.
type RecordsPage struct {
	Leading, Trailing []export.Column // see [export.Table]
	Rows              []string
	Found             int // on all pages
}

// RecordsPage returns a page of a site's records. A search or a sort reads every record, and an open page asks again
// every few seconds, so an answer is kept until the site's records change.
func (d *Daemon) RecordsPage(ctx context.Context, name string, query PageQuery) (RecordsPage, error) {
	revision, err := dataset.Revision(ctx, d.Reader, name) // before the rows, so that none are kept under a later revision
	if err != nil {
		return RecordsPage{}, err
	}
	table, err := d.Table(ctx, name, 0, dataset.Query{Status: query.Status})
	if err != nil {
		return RecordsPage{}, err
	}
	page := RecordsPage{Leading: table.Leading, Trailing: table.Trailing}
	if query.IsEverything() && query.Status == dataset.Listed { // their number is known, so the later rows need not be read
		stored, err := dataset.LoadSite(ctx, d.Reader, name)
		if err != nil {
			return RecordsPage{}, err
		}
		table.Rows = limited(table.Rows, query.Offset+query.Limit)
		page.Rows, _, err = query.Page(table, query.Offset, query.Limit)
		page.Found = stored.Stored
		return page, err
	}
	key := pageKey{site: name, revision: revision, search: query.Search, sort: query.Sort, descending: query.Descending,
		locale: query.Locale, status: query.Status, offset: query.Offset, limit: query.Limit}
	if kept, found := d.pages.find(key); found {
		return kept, nil
	}
	if page.Rows, page.Found, err = query.Page(table, query.Offset, query.Limit); err == nil {
		d.pages.keep(key, page)
	}
	return page, err
}

func limited(rows iter.Seq2[string, error], count int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		taken := 0
		for row, err := range rows {
			if taken++; !yield(row, err) || taken == count {
				return
			}
		}
	}
}

// A pageKey has all that a page of records depends on.
type pageKey struct {
	site, search, sort, locale string
	revision                   int64
	descending                 bool
	status                     dataset.Status
	offset, limit              int
}

const (
	maxCachedPages     = 16      // about as many browser tabs as may have a search open at once
	maxCachedPageBytes = 2 << 20 // 25 records that are whole articles
)

// pageCache keeps the pages that were read last. The zero value is ready to use.
type pageCache struct {
	mu    sync.Mutex
	pages []cachedPage // newest first
}

type cachedPage struct {
	key  pageKey
	page RecordsPage
}

func (c *pageCache) find(key pageKey) (_ RecordsPage, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.pages, func(cached cachedPage) bool { return cached.key == key }); at >= 0 {
		return c.pages[at].page, true
	}
	return RecordsPage{}, false
}

// keep leaves out a page of very large records, which would hold too much memory.
func (c *pageCache) keep(key pageKey, page RecordsPage) {
	size := 0
	for _, row := range page.Rows {
		size += len(row)
	}
	if size > maxCachedPageBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages = slices.Concat([]cachedPage{{key, page}}, c.pages[:min(len(c.pages), maxCachedPages-1)])
}
