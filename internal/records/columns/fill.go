package columns

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// State is what a list's next run should know of its columns. The JSON form is stored.
type State struct {
	Renames Renames `json:"renames,omitempty"`
	// Usual has the columns that most records have. It is nil for a list that was stored before this was counted.
	Usual map[string]Count `json:"usual"`
}

// A Count says how many of some records have a value in a column.
type Count struct {
	Filled  int `json:"filled"`
	Records int `json:"records"`
}

func (c Count) share() float64 { return float64(c.Filled) / float64(max(c.Records, 1)) }

func (c Count) isMost() bool { return 2*c.Filled > c.Records }

// A Fill counts the values in each column of a list. The zero value has seen no row.
type Fill struct {
	rows   int
	filled map[string]*int // a pointer, since storing under a name would replace the key by a part of the row
}

// Add counts a row.
func (f *Fill) Add(row string) {
	if f.rows++; f.filled == nil {
		f.filled = map[string]*int{}
	}
	gjson.Parse(row).ForEach(func(name, v gjson.Result) bool {
		switch count := f.filled[name.Str]; {
		case isBlank(v):
		case count != nil:
			*count++
		case len(f.filled) < maxColumns:
			f.filled[strings.Clone(name.Str)] = new(1)
		}
		return true
	})
}

func (f *Fill) countOf(column string) Count {
	if filled := f.filled[column]; filled != nil {
		return Count{*filled, f.rows}
	}
	return Count{0, f.rows}
}

// Usual returns the columns that most rows have.
func (f *Fill) Usual() map[string]Count {
	usual := map[string]Count{}
	for column := range f.filled {
		if count := f.countOf(column); count.isMost() {
			usual[column] = count
		}
	}
	return usual
}

// minRecords is the length of a list from which its blank columns are more than chance.
const minRecords = 5

// A Loss is a column that most records had, and that fewer have now.
type Loss struct {
	Column      string
	Before, Now Count
}

// Losses compares the rows with what was usual. Rows that are only a part of their list need not be typical of it,
// and are held only to the columns that nearly all records had.
func (f *Fill) Losses(usual map[string]Count, isWholeList bool) (losses []Loss) {
	for _, column := range slices.Sorted(maps.Keys(usual)) {
		loss := Loss{column, usual[column], f.countOf(column)}
		isComparable := min(loss.Before.Records, f.rows) >= minRecords && (isWholeList || loss.WasEverywhere())
		if isComparable && loss.Share() > 0 {
			losses = append(losses, loss)
		}
	}
	return losses
}

// Share returns how much of the column is lost, from 0 to 1. A list that has only shrunk has lost nothing of a column,
// and neither has one that has only gained records without it.
func (l Loss) Share() float64 {
	ofShare := 1 - l.Now.share()/l.Before.share()
	ofValues := 1 - float64(l.Now.Filled)/float64(l.Before.Filled)
	return max(min(ofShare, ofValues), 0)
}

// IsEmptied reports whether the column has lost most of its values.
func (l Loss) IsEmptied() bool { return l.Share() > 0.5 }

// WasEverywhere reports whether nearly all records had the column, as they have a price, but not a reduced price.
func (l Loss) WasEverywhere() bool { return record.NearlyAll(l.Before.Filled, l.Before.Records) }

var saleColumn = regexp.MustCompile(`(^|_)((old|was|original|previous|compare_at|sale|special|discounted)_price|price_(old|was|before)|discount)(_|$)`)

// IsOfSale reports whether a column is one that a healthy shop empties when a sale ends, such as old_price.
func IsOfSale(column string) bool { return saleColumn.MatchString(fields.Name(column)) }

// MayEndWithSale is [IsOfSale] for the column that is lost.
func (l Loss) MayEndWithSale() bool { return IsOfSale(l.Column) }

// IsPrice reports whether a column is the records' price. Unlike others, it is not blank by chance.
func IsPrice(column string) bool { return fields.Name(column) == "price" }

// Awaited is the usual count of a column that is asked for, and that no record has had so far.
var Awaited = Count{}

// IsBlank reports whether no row has a value in a column, of enough rows to tell.
func (f *Fill) IsBlank(column string) bool { return f.rows >= minRecords && f.filled[column] == nil }

func (l Loss) String() string {
	return fmt.Sprintf("%s has a value on %d of %d records, and had one on %d of %d", l.Column, l.Now.Filled, l.Now.Records, l.Before.Filled, l.Before.Records)
}
