package recipe

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Claim is what an answer says about what follows it, from weakest to strongest.
type Claim int

// The claims.
const (
	Unsaid Claim = iota
	Linked       // a page links to a next one; many do so for ever
	Cursor       // the answer gives the way to a next batch
	More         // it says that there is more
	NoMore       // it says that there is no more, or lacks its link or cursor
)

// Batch is what one answer brings.
type Batch struct {
	Contents
	Next   *Position // nil if there is no way on
	Claim  Claim
	Extent pager.Extent
	Button bool // the page shows "load more" after its cards
	Final  bool // the answer shows that it is the last, and does not merely lack a way on
}

// Read returns the batch in the response to the request for a position.
func (r Recipe) Read(at Position, response message.Response) (Batch, error) {
	answer, err := r.open(response)
	// Some servers leave out an empty array. Believe that only of an answer that has the recipe's other values.
	if errors.Is(err, errAbsent) && answer.Value(r.More)+answer.Value(r.Done)+answer.Value(r.Total) != "" {
		err = nil
	}
	if err != nil {
		return Batch{}, failure(response, err)
	}
	batch := Batch{Contents: answer.Contents}
	if answer.page != nil || r.FollowsLinks() {
		if page := answer.html(); page != nil {
			batch.Extent = pager.Size(page, answer.cards, answer.Value(HTMLNext))
			batch.Button = pager.OffersMore(answer.cards)
		}
	}
	if total := Count(answer.Value(r.Total)); total > 0 {
		batch.Extent.Records = total
	}
	if pages := Count(answer.Value(r.Pages)); pages > 0 {
		batch.Extent.Pages = pages
	}
	batch.Next, batch.Claim = r.after(at, answer)
	batch.Final = !r.Paged() || len(batch.Records) < r.Size.Value ||
		batch.Claim == NoMore && !slices.ContainsFunc(r.Carried, func(c Carry) bool { return !answer.has(c.From) })
	if more, said := flag(answer.Value(r.More)); said {
		batch.stated(more)
	}
	if done, said := flag(answer.Value(r.Done)); said {
		batch.stated(!done)
	}
	if answer.unparsed != nil { // its next link would seem to be missing
		return Batch{}, failure(response, answer.unparsed)
	}
	return batch, nil
}

// stated notes what a flag of the answer says, which outranks all other signs.
func (b *Batch) stated(more bool) {
	b.Claim, b.Final = NoMore, !more
	if more {
		b.Claim = More
	}
}

func (r Recipe) after(at Position, answer *Answer) (*Position, Claim) {
	if !r.Paged() {
		return nil, NoMore
	}
	// A short batch may be a capped one, so go on from what came. A long one holds something extra, such as an advertisement.
	step := len(answer.Records)
	if step == 0 || r.Size.Value > 0 && step > r.Size.Value {
		step = r.Size.Value
	}
	next, claim := &Position{Batch: at.Batch + 1, Offset: at.Offset + step}, Unsaid
	for _, carry := range r.Carried {
		value := carry.Take(answer)
		switch {
		case value == "" && carry.From.InLastRecord() && len(answer.Records) > 0:
			return nil, More // the list may go on, and there is no telling how
		case value == "" && carry.From.InLastRecord():
			return nil, Unsaid
		case value == "":
			return nil, NoMore
		case carry.From.isLink():
			claim = max(claim, Linked)
		case !carry.From.InLastRecord() && (len(r.Counters) == 0 || secret.Pages(string(carry.From))): // beside a counter it may be a search's id
			claim = Cursor
		}
		if carry.At == leaf.URL {
			value = r.blank(message.Request{URL: value}).URL
		}
		next.Carried = append(next.Carried, value)
	}
	return next, claim
}

// Skip returns the position after one whose batch cannot be had, if it can be known without that batch.
func (r Recipe) Skip(at Position) (Position, bool) {
	next := Position{Batch: at.Batch + 1, Offset: at.Offset + r.Size.Value}
	if r.FollowsLinks() && len(at.Carried) == 1 {
		next.Carried = []string{pager.Skip(at.Carried[0])}
		return next, next.Carried[0] != ""
	}
	byPage := !slices.ContainsFunc(r.Counters, func(c Counter) bool { return c.By != ByPage })
	return next, len(r.Carried) == 0 && len(r.Counters) > 0 && (byPage || r.Size.Value > 0)
}

func flag(text string) (value, said bool) {
	value, err := strconv.ParseBool(text)
	return value, err == nil
}

var grouped = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)

// Count reads a total, also from a range such as "items 0-19/493".
func Count(text string) int {
	text = text[strings.LastIndexByte(text, '/')+1:]
	if grouped.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	n, _ := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	return n
}
