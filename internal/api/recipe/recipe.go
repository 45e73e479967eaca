// Package recipe describes how to page through a list, as plain data. Start with [Recipe.Ask], which builds the
// request for a batch, and [Recipe.Read], which reads the answer. It sends nothing, and does not decide when to stop.
//
// The same type describes a JSON API and a chain of server-rendered pages. A profile's api section is a recipe.
// A leaf is one value in a request, named by an address such as query.page; see package leaf.
package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Recipe is a request, the leaves in it that change from batch to batch, and the way to read its answers.
type Recipe struct {
	message.Request `yaml:",inline"`
	Session         []string `json:"session,omitempty" yaml:"session,omitempty"`   // leaves that are filled from the page's own calls
	Refreshed       []Carry  `json:"refreshed,omitempty" yaml:"refresh,omitempty"` // session leaves for which each answer has a new value

	Counters []Counter `json:"counters,omitempty" yaml:"count,omitempty"`
	Carried  []Carry   `json:"carried,omitempty" yaml:"carry,omitempty"`
	// First overrides leaves in the first request, by address. It serves a text with a cursor inside it, such as
	// a GraphQL query, which is worded differently while there is no cursor yet.
	First map[string]string `json:"first,omitempty" yaml:"first,omitempty"`
	Size  Size              `json:"size,omitzero" yaml:"size,omitempty"`
	// Postback takes the place of counters and carried leaves. Only discovery sets it.
	Postback *Postback `json:"postback,omitempty" yaml:"-"`

	Reading `yaml:",inline"`
	More    Source `json:"more,omitempty" yaml:"more,omitempty"` // true while there is more
	Done    Source `json:"done,omitempty" yaml:"done,omitempty"` // true at the end
	Total   Source `json:"total,omitempty" yaml:"total,omitempty"`
	Pages   Source `json:"pages,omitempty" yaml:"pages,omitempty"`

	// Discovery learns these, and a run uses them to notice missing records. A profile does not give them.
	Facet Facet `json:"facet,omitzero" yaml:"-"`
	Spill Spill `json:"spill,omitzero" yaml:"-"`
	// Unended is an object that the answers have for as long as the list goes on, whether or not it holds the cursor.
	Unended Source `json:"unended,omitempty" yaml:"-"`
}

// Reading says where an answer has its records.
type Reading struct {
	Records jsonpath.Path `json:"records,omitempty" yaml:"records,omitempty"` // empty if the answer is HTML with cards
	Keyed   bool          `json:"keyed,omitempty" yaml:"keyed,omitempty"`     // an object of records by id, in place of an array
	Order   jsonpath.Path `json:"order,omitempty" yaml:"order,omitempty"`     // the ids of keyed records, in the list's order
	Except  jsonpath.Path `json:"except,omitempty" yaml:"except,omitempty"`   // an element that has this path is skipped
	Unwrap  jsonpath.Path `json:"unwrap,omitempty" yaml:"unwrap,omitempty"`   // the record inside each element
	Columns []string      `json:"columns,omitempty" yaml:"columns,omitempty"` // the names for rows that are arrays
	Cards   *cards.Layout `json:"cards,omitempty" yaml:"cards,omitempty"`     // the records are cards in HTML
	Base    string        `json:"base,omitempty" yaml:"base,omitempty"`       // the URL against which links in that HTML are resolved
}

// Form is the form of the records that the reading finds.
func (r Reading) Form() record.Form {
	if r.Cards != nil {
		return record.Card
	}
	return record.JSON
}

// Unit is what a counter counts.
type Unit string

// The units of a counter.
const (
	ByPage   Unit = "page"   // Start, and Step more for each batch
	ByOffset Unit = "offset" // Start, plus the records so far
	ByEnd    Unit = "end"    // Start, plus the records so far and those asked for
)

// Counter is a leaf whose value is calculated from the position, such as a page number or an offset.
type Counter struct {
	At    string `json:"at" yaml:"at"`
	By    Unit   `json:"by" yaml:"by"`
	Start int64  `json:"start" yaml:"start"`
	Step  int64  `json:"step,omitempty" yaml:"step,omitempty"`   // 1 if not given
	Width int    `json:"width,omitempty" yaml:"width,omitempty"` // the number of digits to pad to with zeros
}

// Carry is a leaf whose value comes from the previous answer, such as a cursor or a next link.
type Carry struct {
	At    string     `json:"at" yaml:"at"`
	From  Source     `json:"from" yaml:"from"`
	Part  string     `json:"part,omitempty" yaml:"part,omitempty"` // to take only this leaf inside the value
	As    Conversion `json:"as,omitempty" yaml:"as,omitempty"`
	First Opening    `json:"first,omitempty" yaml:"first,omitempty"`
}

// Opening is what a carried leaf holds in the first request. By default it is what the recipe's request has.
type Opening string

// The openings.
const (
	Omit Opening = "omit"
	Null Opening = "none" // JSON's null
)

// Size is the page size, and the leaf that sets it, if there is one.
type Size struct {
	At    string `json:"at,omitempty" yaml:"at,omitempty"`
	Value int    `json:"value" yaml:"value"`
}

// Position is a place in a list. The zero value is its start.
type Position struct {
	Batch   int      `json:"batch,omitempty"`
	Offset  int      `json:"offset,omitempty"`
	Carried []string `json:"carried,omitempty"`
	// Above holds the headings over the last card before this position. The batch may begin without them.
	Above cards.Above `json:"above,omitempty"`
	Pager PagerSign   `json:"pager,omitempty"`
	// Form leads to this position, in a recipe of postbacks.
	Form *Form `json:"-"`
}

// Paged reports whether the recipe can ask for more than one batch.
func (r Recipe) Paged() bool { return len(r.Counters)+len(r.Carried) > 0 || r.Postback != nil }

// Clone returns a copy whose request, session, paging leaves and card selector can be changed without affecting r.
func (r Recipe) Clone() Recipe {
	r.Request = r.Request.Clone()
	r.Session, r.Counters, r.Carried = slices.Clone(r.Session), slices.Clone(r.Counters), slices.Clone(r.Carried)
	r.First = maps.Clone(r.First)
	if r.Cards != nil {
		r.Cards = new(*r.Cards)
	}
	return r
}

// Ask returns the request for the batch at a position.
func (r Recipe) Ask(at Position, session Session) (message.Request, error) {
	if r.Postback != nil && at.Batch > 0 {
		return r.Postback.request(at.Form)
	}
	request := r.Request
	var err error
	// apply keeps the result of each edit, until one fails.
	apply := func(changed message.Request, problem error) {
		if err == nil {
			request, err = changed, problem
		}
	}
	for i, carry := range r.Carried {
		switch {
		case i < len(at.Carried):
			apply(carry.put(request, at.Carried[i]))
		case carry.First == Omit:
			apply(leaf.Remove(request, carry.At))
		case carry.First == Null:
			apply(leaf.SetNull(request, carry.At))
		}
	}
	for _, counter := range r.Counters {
		apply(leaf.Set(request, counter.At, fmt.Sprintf("%0*d", counter.Width, counter.value(at, r.Size.Value))))
	}
	// A next URL that the server wrote already has the page size, and may be signed.
	sizeIsCarried := len(at.Carried) > 0 && r.isInsideCarried(r.Size.At)
	if r.Size.At != "" && !sizeIsCarried {
		apply(leaf.Set(request, r.Size.At, strconv.Itoa(r.Size.Value)))
	}
	if at.Batch == 0 {
		for _, address := range slices.Sorted(maps.Keys(r.First)) {
			apply(leaf.Set(request, address, r.First[address]))
		}
	}
	if message.Origin(request.URL) != message.Origin(r.URL) {
		return message.Request{Method: request.Method, URL: request.URL}, err // another origin gets no headers and no session
	}
	for _, address := range r.Session {
		if value, ok := session[address]; ok {
			apply(leaf.Set(request, address, value))
		}
	}
	return request, err
}

func (r Recipe) isInsideCarried(address string) bool {
	return slices.ContainsFunc(r.Carried, func(c Carry) bool { return leaf.Within(address, c.At) })
}

// FixedAtFirst reports whether the leaf lies inside one that [Recipe.First] overrides,
// so that setting it has no effect on the first request.
func (r Recipe) FixedAtFirst(address string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(r.First)), func(outer string) bool { return leaf.Within(address, outer) })
}

// CarriesFrom reports whether a leaf is carried from the source.
func (r Recipe) CarriesFrom(source Source) bool {
	return slices.ContainsFunc(r.Carried, func(c Carry) bool { return c.From == source })
}

// FollowsLinks reports whether the recipe reads a chain of pages.
func (r Recipe) FollowsLinks() bool { return len(r.Carried) == 1 && r.Carried[0].From.isLink() }

// TurnsPages reports whether the recipe starts at the list's own page, and goes on as the pager of each page says.
func (r Recipe) TurnsPages() bool { return r.FollowsLinks() || r.Postback != nil }

// IsPaging reports whether the leaf is a counter, a carried value or the page size, or lies in or around one of those.
func (r Recipe) IsPaging(address string) bool {
	overlaps := func(at string) bool { return at != "" && leaf.Overlap(address, at) }
	return overlaps(r.Size.At) || slices.ContainsFunc(r.Carried, func(c Carry) bool { return overlaps(c.At) }) ||
		slices.ContainsFunc(r.Counters, func(c Counter) bool { return overlaps(c.At) })
}

func (c Counter) value(at Position, size int) int64 {
	switch c.By {
	case ByOffset:
		return c.Start + int64(at.Offset)
	case ByEnd:
		return c.Start + int64(at.Offset+size)
	}
	return c.Start + cmp.Or(c.Step, 1)*int64(at.Batch)
}

// Describe says in a few words how the recipe pages.
func (r Recipe) Describe() string {
	var ways []string
	for _, c := range r.Counters {
		if c.By == ByPage {
			ways = append(ways, c.At+" counts pages")
		} else {
			ways = append(ways, c.At+" counts records")
		}
	}
	for _, c := range r.Carried {
		ways = append(ways, fmt.Sprintf("%s comes from %s", c.At, c.From))
	}
	if r.Postback != nil {
		ways = append(ways, "each page's form is posted for the next")
	}
	if len(ways) == 0 {
		ways = []string{"one call holds the whole list"}
	}
	return strings.Join(ways, " and ")
}
