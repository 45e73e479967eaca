package publish

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// History is what earlier runs have published of a site's lists.
type History struct {
	Plans   map[string]*source.Plan // by the list's address
	Keys    *record.Scheme          // the key scheme for a list that has none of its own, or nil
	Details detailfields.Learned    // what is known of the site's detail pages

	site  dataset.Site
	lists map[string]publishedList // by address
}

// A publishedList is what was last published of a list. A new address inherits the size and the keys of the address
// that it has replaced in the profile, but not the frontier.
type publishedList struct {
	size       int
	keys       *record.Scheme
	frontier   frontier
	columns    columns.State
	readsCards bool // see [source.Plan.ReadsCards]
}

// LoadHistory returns the history of a site whose lists now have these addresses.
func LoadHistory(ctx context.Context, db *sql.DB, site string, addresses []string) (History, error) {
	h := History{Plans: map[string]*source.Plan{}, lists: map[string]publishedList{}}
	lists, err := dataset.Lists(ctx, db, site)
	if err != nil {
		return h, err
	}
	if h.site, err = dataset.LoadSite(ctx, db, site); err != nil {
		return h, err
	}
	var ofAPI publishedList // what a list that is added to the profile takes over from the site's others
	inProfile := map[string]bool{}
	for _, address := range addresses {
		inProfile[address] = true
	}
	replaced := map[int]publishedList{} // the lists that have left the profile, by their former place in it
	for _, list := range lists {
		published := publishedList{size: list.Records}
		if list.Plan != nil {
			plan := &source.Plan{}
			if err := json.Unmarshal(list.Plan, plan); err != nil {
				return h, fmt.Errorf("reading the stored plan: %w", err)
			}
			h.Plans[list.Address], h.Keys, published.keys = plan, &plan.Scheme, &plan.Scheme
			published.columns, published.readsCards = plan.Columns, plan.ReadsCards()
			if !plan.ReadsCards() { // the names of an API's fields are the site's; those on cards differ from list to list
				ofAPI.columns.Renames = plan.Columns.Renames
			}
			if len(plan.Details.Fields) >= len(h.Details.Fields) { // fields are only ever added, so the most are the latest
				h.Details = plan.Details
			}
		}
		if !inProfile[list.Address] {
			replaced[list.Number] = published
		}
		if list.Known != nil {
			if err := json.Unmarshal(list.Known, &published.frontier); err != nil {
				return h, fmt.Errorf("reading the list's known records: %w", err)
			}
		}
		h.lists[list.Address] = published
	}
	for number, address := range addresses {
		if _, known := h.lists[address]; !known {
			inherited, isReplacement := replaced[number]
			if !isReplacement {
				inherited = ofAPI
			}
			h.lists[address] = inherited
		}
	}
	return h, nil
}

// KnownKeys returns the digests of the keys in a list's frontier, if that was stored under this signature.
func (h History) KnownKeys(address, signature string) map[string]bool {
	known := map[string]bool{}
	if stored := h.lists[address].frontier; stored.For == signature {
		for _, key := range stored.Keys {
			known[key] = true
		}
	}
	return known
}

// formerKeys returns the scheme by which a list's records were stored, for rows with the stored columns. It reports
// whether that scheme gives other keys than the list's plan does.
func (h History) formerKeys(list List) (_ record.Scheme, hasOtherKeys bool) {
	before := h.lists[list.Report.URL]
	if before.keys == nil || list.Plan == nil {
		return record.Scheme{}, false
	}
	former := *before.keys
	if list.isMatched {
		former = former.WithKeyRenamed(before.columns.Renames.Columns())
	}
	return former, !former.SameKeys(list.Plan.Scheme.WithKeyRenamed(list.renames.Columns()))
}

// storedKeyFunc returns a function that gives the key under which a record of the list was stored.
// With it, records keep their history when the list's keys change.
func (h History) storedKeyFunc(list List) func(record.Record) string {
	former, hasOtherKeys := h.formerKeys(list)
	if !hasOtherKeys {
		return func(r record.Record) string { return r.Key }
	}
	identify := former.Identifier()
	return func(r record.Record) string {
		text, form := r.Raw.In(former.Form)
		if former.Form == record.Row {
			text, form = r.Fields, record.Row
		}
		if was, keyed := identify(text, form); keyed {
			return was.Key
		}
		return r.Key
	}
}

// StagedPlan returns the plan with which a run has read a part, or nil if the part has no records.
func StagedPlan(ctx context.Context, staged queue.Staged, part int) (plan *source.Plan, _ error) {
	text, err := staged.Plan(ctx, part)
	if err == nil && text != nil {
		err = json.Unmarshal(text, &plan)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the run's plan: %w", err)
	} else if plan == nil || plan.Empty {
		return nil, nil
	}
	return plan, nil
}
