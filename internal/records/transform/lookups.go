package transform

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// FindLookups searches the page's answers for the names that the cards show in place of the objects' codes.
// Only those names are kept, since the rest of an answer may belong to the session.
func (s *Samples) FindLookups(answers []bind.Answer) {
	s.Lookups = map[string]*bind.Lookup{}
	for _, field := range s.cardFields() {
		if !bind.ShowsSharedNames(field.samples) {
			continue
		}
		if lookup := bind.FindLookup(field.name, field.samples, answers); lookup != nil {
			s.Lookups[field.name] = lookup
		}
	}
}

// UnsharedLookups returns the lookups for those of the named fields that [Samples.FindLookups] passes over, because
// each card has a name of its own. s may be nil if no field is named.
func (s *Samples) UnsharedLookups(names []string, answers func() []bind.Answer) (lookups []*bind.Lookup) {
	if len(names) == 0 {
		return nil
	}
	all := answers()
	for _, field := range s.cardFields() {
		if !slices.Contains(names, field.name) || bind.ShowsSharedNames(field.samples) {
			continue
		}
		if lookup := bind.FindLookup(field.name, field.samples, all); lookup != nil {
			lookups = append(lookups, lookup)
		}
	}
	return lookups
}

// WithLookup returns a copy of the samples with one more lookup. What follows from samples is cached by their address.
func (s *Samples) WithLookup(lookup *bind.Lookup) *Samples {
	more := *s
	more.Lookups = map[string]*bind.Lookup{lookup.Field: lookup}
	maps.Copy(more.Lookups, s.Lookups)
	return &more
}

// lookupFor returns the lookup that gives what the cards show for a profile's field, or nil.
func (s *Samples) lookupFor(shown []bind.Sample) *bind.Lookup {
	for _, name := range slices.Sorted(maps.Keys(s.Lookups)) {
		if s.Lookups[name].Explains(shown) {
			return s.Lookups[name]
		}
	}
	return nil
}

// LookupsInUse returns the lookups that a column or a field gets its texts from. samples may be nil.
func (rs *Rules) LookupsInUse(samples *Samples) (lookups []*bind.Lookup) {
	formulas := slices.Collect(maps.Values(rs.formulasFor(samples)))
	for _, column := range rs.cardColumnsFor(samples).added {
		formulas = append(formulas, column.formula)
	}
	for _, formula := range formulas {
		if formula != nil && formula.Lookup() != nil && !slices.Contains(lookups, formula.Lookup()) {
			lookups = append(lookups, formula.Lookup())
		}
	}
	slices.SortFunc(lookups, func(a, b *bind.Lookup) int { return cmp.Compare(a.Field, b.Field) })
	return lookups
}

// show returns the texts that a formula gives for a record. The names that were fetched with the record outrank
// those that discovery saw.
func show(formula *bind.Formula, raw record.Raw, object gjson.Result) ([]string, error) {
	if raw.Names == "" || formula.Lookup() == nil {
		return formula.Show(object)
	}
	names := gjson.Get(raw.Names, gjson.Escape(formula.Lookup().Field))
	switch {
	case !names.Exists():
		return formula.Show(object)
	case !names.IsArray():
		return nil, bind.ErrUnknownCode
	}
	return textsOfField(names), nil
}
