package engine

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// An audit is what the profile's rules have found in a run's records. A record that came twice counts once,
// and is rejected only if it was every time.
type audit struct {
	seed     maphash.Seed
	accepted map[uint64]bool
	refused  []map[string]refusal // for each list, by key

	flaws   map[string]int    // of accepted records, by kind
	example map[string]string // of each kind
	filled  map[string]bool   // fields that some record has a value for
	unseen  int               // records that lack the API's object, which a field is read from
	merged  int               // records that differ from an earlier one of their key and pass
	owed    map[string]bool   // detail pages
}

type refusal struct {
	reasons []string
	excused bool
}

// audit goes through the records, and stores the rejects. With no rule in the profile, there is nothing to find.
func (st *stage) audit(ctx context.Context, publication *dataset.Publication) (*audit, error) {
	a := &audit{
		seed: maphash.MakeSeed(), accepted: map[uint64]bool{}, refused: make([]map[string]refusal, len(st.lists)),
		flaws: map[string]int{}, example: map[string]string{}, filled: map[string]bool{}, owed: map[string]bool{},
	}
	if !st.site.Rules.HasFields() && st.Site.Detail == nil && len(st.Site.Key) == 0 && !st.again {
		return a, nil
	}
	for number := range st.lists {
		type version struct {
			reading [2]int
			fields  uint64
		}
		keys, list := map[uint64]version{}, st.listAt(number)
		a.refused[number] = map[string]refusal{}
		for r, err := range st.rows(ctx, number) {
			if err == nil && r.Rejected() {
				err = publication.Reject(ctx, list, r.Record)
			}
			if err != nil {
				return nil, err
			}
			key, is := maphash.String(a.seed, r.Key), version{r.reading, maphash.String(a.seed, r.Fields)}
			if was := keys[key]; was.reading == is.reading && was != is && st.lists[number].Mode != source.Browser { // which updates its records
				a.merged++
			}
			keys[key] = is
			a.count(number, r, st.site.Rules.WantsObjects())
		}
		st.lists[number].Records = len(keys) // the profile's key may be another than it was
	}
	for _, refused := range a.refused {
		for key := range refused {
			if !a.accepts(key) {
				continue
			}
			delete(refused, key)
			if err := publication.DeleteReject(ctx, key); err != nil {
				return nil, err
			}
		}
	}
	return a, nil
}

func (a *audit) accepts(key string) bool { return a.accepted[maphash.String(a.seed, key)] }

func (a *audit) count(list int, r row, wantsObject bool) {
	if r.owed != "" {
		a.owed[r.owed] = true
	}
	gjson.Parse(r.Fields).ForEach(func(name, value gjson.Result) bool {
		a.filled[name.Str] = a.filled[name.Str] || value.Type != gjson.Null && value.Raw != "[]"
		return true
	})
	if r.Rejected() {
		refused := refusal{excused: r.excused}
		for _, flaw := range r.Flaws {
			if flaw.Rejects {
				refused.reasons = append(refused.reasons, flaw.Kind())
			}
		}
		a.refused[list][strings.Clone(r.Key)] = refused // or it would keep its whole batch
		return
	}
	if a.accepts(r.Key) {
		return
	}
	a.accepted[maphash.String(a.seed, r.Key)] = true
	if wantsObject && r.Raw.JSON == "" {
		a.unseen++
	}
	for _, flaw := range r.Flaws {
		a.flaws[flaw.Kind()]++
		a.example[flaw.Kind()] = cmp.Or(a.example[flaw.Kind()], flaw.Text)
	}
}

// harvest returns what the gate must know of a list's rejects, and counts their reasons.
func (a *audit) harvest(list int, reasons map[string]int) (h transform.ListStats) {
	held := map[string]int{}
	for _, refused := range a.refused[list] {
		for _, reason := range refused.reasons {
			reasons[reason]++
			if !refused.excused {
				held[reason]++
			}
		}
		if !refused.excused {
			h.Rejected++
		}
	}
	if commonest := byCount(held); len(commonest) > 0 {
		h.Commonest = commonest[0]
	}
	return h
}

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

// warnings returns what is amiss with the records that were accepted.
func (a *audit) warnings(fields []transform.Field) (warnings []string) {
	for _, kind := range byCount(a.flaws) {
		warnings = append(warnings, fmt.Sprintf("%s, so %d of its values were left out, such as %q", kind, a.flaws[kind], a.example[kind]))
	}
	for _, field := range fields {
		if len(a.accepted) > 0 && !a.filled[field.Name] {
			warnings = append(warnings, fmt.Sprintf("no record has a value for the field %s", field.Name))
		}
	}
	if a.merged > 0 {
		warnings = append(warnings, fmt.Sprintf("%d records differed from an earlier one with their key, and took its place; check that the key is unique", a.merged))
	}
	if a.unseen > 0 {
		warnings = append(warnings, fmt.Sprintf("%d records came as cards with no object from an API, so their json fields keep their stored values", a.unseen))
	}
	return warnings
}
