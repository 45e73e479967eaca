package discover

import (
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// Whether a key must be one that the cards show too, as it must where some records come only as cards.
const (
	anyKey     = false
	keyOnCards = true
)

// scheme picks the key for records like these: the profile's, else that of the stored records if these have it,
// else the best that they offer.
func (f *Finder) scheme(raws []record.Raw, samples *transform.Samples, bindings []bind.Binding, onCards bool) (record.Scheme, error) {
	if f.Rules.HasKey() {
		return record.ByRow(f.Key), nil
	}
	pinnedByRow := len(f.Key) == 0 && f.Pinned != nil && f.Pinned.Form == record.Row
	if pinnedByRow && f.fits(*f.Pinned, raws, samples) {
		return *f.Pinned, nil
	}
	_, form := raws[0].In(record.JSON)
	found, err := f.schemeOfFound(textsOf(raws, form), form, bindings, onCards)
	isPinned := f.Pinned != nil && f.Pinned.SameKeys(found)
	if err != nil || !found.Hashed || !f.Rules.HasFields() || isPinned {
		return found, err
	}
	// A hash is the last resort, and the profile's fields may have an id that was not found, as in an attribute.
	records, _, _ := f.Rules.Reader(f.Visit.Address, found, samples).Read(raws, time.Now()) // an error leaves no rows, and so no id
	var rows []string
	for _, r := range records {
		rows = append(rows, r.Fields)
	}
	if byRow := f.chooser().Choose(rows, record.Row, nil, anyKey); !byRow.Hashed {
		return byRow, nil
	}
	return found, nil
}

// schemeOfFound is scheme for a key among the fields that were found, whatever the profile's fields make of them.
func (f *Finder) schemeOfFound(found []string, form record.Form, bindings []bind.Binding, onCards bool) (record.Scheme, error) {
	profileNamesKey := len(f.Key) > 0 && !f.Rules.HasKey()
	if f.Pinned != nil && f.Pinned.Form != record.Row {
		pinned := *f.Pinned
		if bindings != nil {
			pinned.Bindings = bindings
		}
		if pinned.Fits(found, form) && (!profileNamesKey || pinned.IsKeyedBy(f.Key)) {
			return pinned, nil
		}
	}
	if !profileNamesKey {
		return f.chooser().Choose(found, form, bindings, onCards), nil
	}
	scheme, err := record.Named(f.Key, found, form, bindings)
	if err != nil {
		err = cause.Key.Errorf("%w", err)
	}
	return scheme, err
}

// schemeAcrossPages picks a plan's key again, now that the list's second page shows what in a link tells only the page.
func (f *Finder) schemeAcrossPages(plan source.Plan, first recipe.Batch, secondPage *survey.Page) (record.Scheme, error) {
	if secondPage != nil {
		reading := plan.Recipe.Clone() // reading a page adds its new places to the layout
		if second, err := reading.Read(recipe.Position{}, secondPage.Response); err == nil {
			f.addEvidence(record.CompareBatches(first.Records, second.Records))
		}
	}
	return f.scheme(first.Raws(), plan.Samples, nil, anyKey)
}

func (f *Finder) chooser() record.Chooser {
	return record.Chooser{Evidence: f.evidence, Version1: f.Rules.WantsVersion1Keys(), SeveralLists: f.SeveralLists}
}

// addEvidence keeps evidence for the keys that are chosen later. A field that has once changed stays changing.
func (f *Finder) addEvidence(evidence record.Evidence) {
	for field, keeps := range f.evidence {
		if _, isKnown := evidence[field]; !isKnown || !keeps {
			evidence[field] = keeps
		}
	}
	f.evidence = evidence
}

// fits reports whether a scheme finds its key in nearly all of these records.
func (f *Finder) fits(scheme record.Scheme, raws []record.Raw, samples *transform.Samples) bool {
	_, keyed, _ := f.Rules.Reader(f.Visit.Address, scheme, samples).Read(raws, time.Now()) // after an error, none is keyed
	return record.NearlyAll(keyed, len(raws))
}

func textsOf(raws []record.Raw, form record.Form) []string {
	texts := make([]string, len(raws))
	for i, raw := range raws {
		texts[i], _ = raw.In(form)
	}
	return texts
}
