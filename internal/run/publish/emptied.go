package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A listFill counts the values in the columns of one list, to compare them with what is usual for that list.
type listFill struct {
	columns.Fill
	usual       map[string]columns.Count
	isWholeList bool
}

func (f *listFill) losses() []columns.Loss { return f.Losses(f.usual, f.isWholeList) }

// newFills returns an empty fill for each list. It must be called before any row is stored.
func (rr *rowReader) newFills(ctx context.Context) ([]listFill, error) {
	fills := make([]listFill, len(rr.run.Lists))
	for number, list := range rr.run.Lists {
		usual, err := rr.usualColumns(ctx, list)
		if err != nil {
			return nil, err
		}
		fills[number] = listFill{usual: usual, isWholeList: list.Report.Verdict == verdict.Complete}
	}
	return fills, nil
}

// usualColumns returns the columns that most records of a list had, of those that this run should have too.
func (rr *rowReader) usualColumns(ctx context.Context, list List) (map[string]columns.Count, error) {
	run := rr.run
	if run.History.Plans[list.Report.URL] == nil { // another address may rightly have other columns than the one it replaces
		return run.awaitedPrices(), nil
	}
	usual := maps.Clone(run.History.lists[list.Report.URL].columns.Usual)
	if usual == nil { // the first release stored no counts
		stored, err := dataset.FirstRecords(ctx, rr.db, run.Profile.Name, list.Report.URL, run.samplesPerList())
		if err != nil {
			return nil, err
		}
		var fill columns.Fill
		for _, r := range stored {
			fill.Add(r.Fields)
		}
		usual = fill.Usual()
	}
	besideList := run.storedBesideList()
	expectsFoundColumns := !run.Rules.HasFields() && run.History.isReadAsBefore(list)
	maps.DeleteFunc(usual, func(column string, _ columns.Count) bool {
		isAskedFor := slices.ContainsFunc(run.fields(), func(f transform.Field) bool { return f.Name == column })
		return !isAskedFor && (!expectsFoundColumns || slices.Contains(besideList, column))
	})
	for _, column := range rr.replacedKeyColumns(list, usual) {
		delete(usual, column)
	}
	return usual, nil
}

// awaitedPrices returns what is usual for a list that has not been read before: only that it has the profile's price.
func (run *Run) awaitedPrices() map[string]columns.Count {
	usual := map[string]columns.Count{}
	for _, field := range run.fields() {
		if run.isPrice(field.Name) {
			usual[field.Name] = columns.Awaited
		}
	}
	return usual
}

// isPrice reports whether a column is the records' price: it is called that, or is the profile's only field of the type
// money. Of several such fields, any may be one that few records have, such as a deposit.
func (run *Run) isPrice(column string) bool {
	var amounts []string
	for _, field := range run.fields() {
		if columns.IsPrice(field.Name) || field.Type == transform.Money && !columns.IsOfSale(field.Name) {
			amounts = append(amounts, field.Name)
		}
	}
	return columns.IsPrice(column) || slices.Equal(amounts, []string{column})
}

// neverFilled returns the awaited columns that the list is still without.
func (f *listFill) neverFilled() (names []string) {
	for _, column := range slices.Sorted(maps.Keys(f.usual)) {
		if f.usual[column] == columns.Awaited && f.IsBlank(column) {
			names = append(names, column)
		}
	}
	return names
}

// replacedKeyColumns returns the columns of a list's former key, if its records were recognized under new ids in a new
// column. No values show that the one column continues the other, but nothing is lost.
func (rr *rowReader) replacedKeyColumns(list List, usual map[string]columns.Count) (replaced []string) {
	former, hasOtherKeys := rr.run.History.formerKeys(list)
	if !hasOtherKeys || rr.run.Rules.HasFields() || len(rr.identified.rekeyed.StoredKeys) == 0 {
		return nil
	}
	isNewColumn := func(path jsonpath.Path) bool {
		_, isUsual := usual[list.renames.Column(path.Name())]
		return !isUsual
	}
	if slices.ContainsFunc(list.Plan.Scheme.Key, isNewColumn) {
		for _, path := range former.Key {
			replaced = append(replaced, path.Name())
		}
	}
	return replaced
}

// nextUsual returns what the next run is to take as usual for a list. The price, and any column that nearly all records had,
// stays usual while it is blank, so that the site does not look healthy on the second day. --force accepts the loss.
func (run *Run) nextUsual(fill *listFill) map[string]columns.Count {
	usual := fill.Usual()
	if run.Force {
		return usual
	}
	if !fill.isWholeList { // a part of the list says less than the whole has said
		maps.Copy(usual, fill.usual)
		maps.DeleteFunc(usual, func(_ string, count columns.Count) bool { return count == columns.Awaited })
	}
	for _, column := range fill.neverFilled() {
		usual[column] = columns.Awaited
	}
	for _, loss := range fill.losses() {
		isEssential := run.isPrice(loss.Column) || loss.WasEverywhere() && !loss.MayEndWithSale()
		if loss.IsEmptied() && isEssential {
			usual[loss.Column] = loss.Before
		}
	}
	return usual
}

// emptiedDoubts returns a doubt if columns have gone blank. Each is told of once, for the first list that has lost it.
func (run *Run) emptiedDoubts(audited *audit) []doubt.Doubt {
	var emptied, told []string
	for number := range audited.fills {
		for _, column := range audited.fills[number].neverFilled() {
			if !audited.filled[column] && !slices.Contains(emptied, column) { // one list of several may rightly have no prices
				emptied, told = append(emptied, column), append(told, column+" has no value on any record")
			}
		}
		for _, loss := range audited.fills[number].losses() {
			if !loss.IsEmptied() || slices.Contains(emptied, loss.Column) {
				continue
			}
			text := loss.String()
			if len(run.Lists) > 1 {
				text = run.Lists[number].Report.URL + ": " + text
			}
			emptied, told = append(emptied, loss.Column), append(told, text)
		}
	}
	if len(emptied) == 0 {
		return nil
	}
	cure := "if the site was redesigned, " + hint.HealSelectors
	if !run.Rules.HasFields() {
		cure = "if the site was redesigned, " + hint.RediscoverOrHeal
	}
	return []doubt.Doubt{{Cause: doubt.Emptied, Text: fmt.Sprintf("%s; %s; if the values really are gone, %s", strings.Join(told, "; "), cure, hint.ConfirmEmptied)}}
}
