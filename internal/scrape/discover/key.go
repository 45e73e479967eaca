package discover

import (
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// scheme picks the key for records like these: the profile's, else the pinned one if they have it, else the best
// that they offer. With onCards that must be one that the cards have too.
func (f *Finder) scheme(raws []record.Raw, samples *transform.Samples, bindings []record.Binding, onCards bool) (record.Scheme, error) {
	rules := f.Visit.Rules
	if rules.HasKey() {
		return record.ByRow(f.Key), nil
	}
	if len(f.Key) == 0 && f.Pinned != nil && f.Pinned.Form == record.Row && f.fits(*f.Pinned, raws, samples) {
		return *f.Pinned, nil
	}
	_, form := raws[0].In(record.JSON)
	found, err := f.foundScheme(textsOf(raws, form), form, bindings, onCards)
	if err != nil || !found.Hashed || !rules.HasFields() || f.Pinned != nil && f.Pinned.SameKeys(found) {
		return found, err
	}
	// The profile may know of an id that was not found, as in an attribute.
	records, _, _ := rules.Reader(f.Visit.Address, found, samples).Read(raws, time.Now()) // with no rows, there is no id
	var rows []string
	for _, r := range records {
		rows = append(rows, r.Fields)
	}
	if byRow := record.Choose(rows, record.Row, nil, false); !byRow.Hashed {
		return byRow, nil
	}
	return found, nil
}

// foundScheme is scheme for a key among the fields that were found, whatever the profile makes of them.
func (f *Finder) foundScheme(found []string, form record.Form, bindings []record.Binding, onCards bool) (record.Scheme, error) {
	named := len(f.Key) > 0 && !f.Visit.Rules.HasKey()
	if f.Pinned != nil && f.Pinned.Form != record.Row {
		pinned := *f.Pinned
		if bindings != nil {
			pinned.Bindings = bindings
		}
		if pinned.Fits(found, form) && (!named || pinned.IsNamed(f.Key)) {
			return pinned, nil
		}
	}
	if !named {
		return record.Choose(found, form, bindings, onCards), nil
	}
	scheme, err := record.Named(f.Key, found, form, bindings)
	if err != nil {
		err = cause.Key.Errorf("%w", err)
	}
	return scheme, err
}

func (f *Finder) fits(scheme record.Scheme, raws []record.Raw, samples *transform.Samples) bool {
	_, keyed, _ := f.Visit.Rules.Reader(f.Visit.Address, scheme, samples).Read(raws, time.Now()) // after an error, none is keyed
	return record.NearlyAll(keyed, len(raws))
}

func textsOf(raws []record.Raw, form record.Form) []string {
	texts := make([]string, len(raws))
	for i, raw := range raws {
		texts[i], _ = raw.In(form)
	}
	return texts
}
