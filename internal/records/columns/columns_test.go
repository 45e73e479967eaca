package columns_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/columns"
)

// rowsOf returns ten rows. In the pattern, # is the row's number, and ~ is that number in all rows but the last two.
func rowsOf(pattern string) (rows []string) {
	for i := range 10 {
		mostly := i
		if i >= 8 {
			mostly += 50
		}
		rows = append(rows, strings.NewReplacer("#", fmt.Sprint(i), "~", fmt.Sprint(mostly), "'", `"`).Replace(pattern))
	}
	return rows
}

func TestMatch(t *testing.T) {
	for _, c := range []struct{ name, stored, read, want string }{
		{"a renamed field", `{'id':#,'name':'tea #'}`, `{'id':#,'label':'tea #'}`, `{'id':#,'name':'tea #'}`},
		{"with real changes", `{'id':#,'price':1#}`, `{'id':#,'cost':1~}`, `{'id':#,'price':1~}`},
		{"respelled, with all values changed", `{'view_count':1#}`, `{'viewCount':2#}`, `{'view_count':2#}`},
		{"nested", `{'by':{'a':'x#','b':1},'tags':[{'n':'t#'}]}`, `{'seller':{'d':1,'c':'x#'},'tags':[{'m':'t#'}]}`, `{'by':{'b':1,'a':'x#'},'tags':[{'n':'t#'}]}`},
		{"like values", `{'price':1#,'list':1~}`, `{'b':1~,'a':1#}`, `{'list':1~,'price':1#}`},
		{"equal values go by their names", `{'min_price':1#,'max_price':1#}`, `{'max':1#,'min':1#}`, `{'max_price':1#,'min_price':1#}`},
		{"or else by their places", `{'price':1#,'list':1#}`, `{'a':1~,'b':1#}`, `{'price':1~,'list':1#}`},
		{"a like column that stays", `{'price':1~,'list_price':1#}`, `{'price':1#,'rrp':1#}`, `{'price':1#,'list_price':1#}`},
		{"a flag among other renames", `{'name':'a#','in_stock':true}`, `{'label':'a#','available':true}`, `{'name':'a#','in_stock':true}`},
		{"a longer name", `{'price':2#}`, `{'unit_price':2#}`, `{'price':2#}`},
		{"swapped", `{'number':1#,'number_2':2#}`, `{'number':2#,'number_2':1#}`, `{'number_2':2#,'number':1#}`},
		{"shifted by a new column", `{'text':'a#b#'}`, `{'text':'c#d#','text_2':'a#b#'}`, `{'text_3':'c#d#','text':'a#b#'}`},
		{"ages and signed links", `{'age':'1# hours ago','pic':'/#?sig=1'}`, `{'when':'2# hours ago','img':'/#?sig=2'}`, `{'age':'2# hours ago','pic':'/#?sig=2'}`},

		{"a sale begins", `{'price':2#}`, `{'price':1#,'old_price':2#}`, ""},
		{"a sale ends", `{'price':1#,'old_price':2#}`, `{'price':2#}`, ""},
		{"prices fall again", `{'price':2#,'old_price':3#}`, `{'price':1#,'old_price':2#}`, ""},
		{"a price is split in two", `{'price':2#}`, `{'regular_price':2#,'sale_price':1#}`, ""},
		{"one flag goes and another comes", `{'id':#,'in_stock':true}`, `{'id':#,'discontinued':true}`, ""},
		{"one field goes and another comes", `{'stock':1#}`, `{'rating':2#}`, ""},
		{"a field is copied", `{'name':'a#'}`, `{'title':'a#','name':'a#'}`, ""},
		{"the days move on", `{'2026-01-01':1#}`, `{'2026-01-02':1#}`, ""},
	} {
		pairs, want := columns.Pairs{Stored: rowsOf(c.stored), Read: rowsOf(c.read)}, rowsOf(c.want)
		if c.want == "" {
			want = pairs.Read
		}
		renames := columns.Match(pairs, nil)
		next := columns.Match(columns.Pairs{Stored: want, Read: pairs.Read}, renames)
		for run, renames := range []columns.Renames{renames, next, columns.Match(columns.Pairs{}, next)} {
			if got := renames.Apply(pairs.Read[9]); got != want[9] {
				t.Errorf("%s, in run %d: got %s, want %s", c.name, run+1, got, want[9])
			}
		}
	}
}

func TestOneRecordShowsARenameOnlyInSeveralFields(t *testing.T) {
	const stored, closed = `{"id":7,"title":"Leak","opened_by":"ann"}`, `{"id":7,"title":"Leak","closed_by":"ann"}`
	for read, want := range map[string]string{closed: closed, `{"nr":7,"subject":"Leak","author":"ann"}`: stored} {
		if got := columns.Match(columns.Pairs{Stored: []string{stored}, Read: []string{read}}, nil).Apply(read); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARenamedFieldNeverReplacesAnother(t *testing.T) {
	const row = `{"cost":1,"price":2}`
	if got := (columns.Renames{"cost": {To: "price"}}).Apply(row); got != row {
		t.Errorf("got %s", got)
	}
}

func TestLosses(t *testing.T) {
	for _, c := range []struct {
		name              string
		before, now       columns.Count
		isWhole, wantLost bool
	}{
		{"all blank", columns.Count{Filled: 100, Records: 100}, columns.Count{Records: 100}, true, true},
		{"blank in a capped run", columns.Count{Filled: 100, Records: 100}, columns.Count{Records: 10}, false, true},
		{"a few fewer", columns.Count{Filled: 55, Records: 100}, columns.Count{Filled: 45, Records: 100}, true, false},
		{"a shorter list", columns.Count{Filled: 100, Records: 100}, columns.Count{Filled: 10, Records: 10}, true, false},
		{"new records without it", columns.Count{Filled: 20, Records: 20}, columns.Count{Filled: 20, Records: 100}, true, false},
		{"an untypical start", columns.Count{Filled: 60, Records: 100}, columns.Count{Records: 10}, false, false},
		{"a tiny list", columns.Count{Filled: 2, Records: 2}, columns.Count{Records: 2}, true, false},
	} {
		var fill columns.Fill
		for i := range c.now.Records {
			if i < c.now.Filled {
				fill.Add(`{"price":0}`)
			} else {
				fill.Add(`{"price":null}`)
			}
		}
		losses := fill.Losses(map[string]columns.Count{"price": c.before}, c.isWhole)
		if isLost := len(losses) > 0 && losses[0].IsEmptied(); isLost != c.wantLost {
			t.Errorf("%s: got %v", c.name, losses)
		}
	}
}
