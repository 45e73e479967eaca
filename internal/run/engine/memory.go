package engine

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// memory is what earlier runs have left of a site.
type memory struct {
	stored map[string]*source.Plan // by address
	former map[string]formerList   // likewise
	scheme *record.Scheme          // the keys that a new list is to have
}

// A formerList is what was last published of a list, or of the one whose place in the profile it has taken.
type formerList struct {
	size   int
	scheme *record.Scheme
	known  frontier // only of the list itself
}

// recall returns the memory of a site that now has these lists, by address with their numbers.
func recall(ctx context.Context, db *sql.DB, site string, numbers map[string]int) (memory, error) {
	m := memory{stored: map[string]*source.Plan{}, former: map[string]formerList{}}
	lists, err := dataset.Lists(ctx, db, site)
	if err != nil {
		return m, err
	}
	replaced := map[int]formerList{}
	for _, list := range lists {
		former := formerList{size: list.Records}
		if list.Plan != nil {
			plan := &source.Plan{}
			if err := json.Unmarshal(list.Plan, plan); err != nil {
				return m, fmt.Errorf("reading the stored plan: %w", err)
			}
			m.stored[list.Address], m.scheme, former.scheme = plan, &plan.Scheme, &plan.Scheme
		}
		if _, stays := numbers[list.Address]; !stays {
			replaced[list.Number] = former
		}
		if list.Known != nil {
			if err := json.Unmarshal(list.Known, &former.known); err != nil {
				return m, fmt.Errorf("reading the list's known records: %w", err)
			}
		}
		m.former[list.Address] = former
	}
	for address, number := range numbers {
		if _, known := m.former[address]; !known {
			m.former[address] = replaced[number]
		}
	}
	return m, nil
}

// recallRun learns what the lists that have been read of this run, before a kill or by another process, mean for the others.
func (s *siteRun) recallRun(ctx context.Context) error {
	st := &stage{siteRun: s, Staged: s.staged()}
	reached, err := milestones(ctx, st.Staged)
	for _, part := range slices.Sorted(maps.Keys(reached)) {
		for _, list := range reached[part].LedTo {
			s.ledTo.Store(s.site.Addresses[list], true)
		}
		if !s.site.HasKeys() && err == nil && reached[part].Records > 0 {
			var plan *source.Plan
			if plan, err = st.committedPlan(ctx, part); plan != nil {
				s.site.PinKeys(&plan.Scheme)
			}
		}
	}
	return err
}

// committedPlan returns the plan that has read a part, or nil if that has no records.
func (st *stage) committedPlan(ctx context.Context, part int) (plan *source.Plan, _ error) {
	text, err := st.Plan(ctx, part)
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
