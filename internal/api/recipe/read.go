package recipe

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Claim is what an answer says about what follows it, from weakest to strongest.
type Claim int

// The claims. Their numbers are stored.
const (
	Unsaid Claim = iota
	Linked       // the page links to a next one, as many do even past the end
	Cursor       // the answer has a cursor or a URL for a next batch
	More         // the answer says that there is more
	NoMore       // the answer says that there is no more, or lacks its link or cursor
)

// Batch is what one answer brings.
type Batch struct {
	Contents
	Hints  Hints
	Next   *Position // nil if the next batch cannot be asked for
	Claim  Claim
	Extent pager.Extent
	Button bool      // the page shows "load more" after its cards
	Page   *dom.Page // the answer's HTML, if it has any
	Final  bool      // the answer gives evidence that it is the last, beyond lacking a next position
}

// Hints are signs in an answer that the list has records which the answer does not give.
type Hints struct {
	LeftOut  int // objects in another array that may be records of the batch; see [Spill]
	Failed   int // records that are null beside an error, as GraphQL sends those that it could not load
	FacetSum int // see [Facet]
	// Unfollowed is why records seem to follow a batch from which no way leads on, or "".
	Unfollowed string
}

// Read returns the batch in the response to the request for a position. If the error is for HTML without cards,
// the batch has that HTML as its Page.
func (r Recipe) Read(at Position, response message.Response) (Batch, error) {
	answer, err := r.open(response, at.Above)
	// Some servers leave out an empty array. That is only believed of an answer that still has its flag or its total.
	hasSignal := func(source Source) bool { return answer.Value(source) != "" }
	if errors.Is(err, errRecordsMissing) && slices.ContainsFunc([]Source{r.More, r.Done, r.Total}, hasSignal) {
		err = nil
	}
	if isPastLastPage(at, answer, err) {
		return Batch{Claim: NoMore, Final: true}, nil
	}
	if r.isEmptyPage(at, answer, err) {
		err = nil
	}
	if errors.Is(err, errNoCards) {
		return Batch{Page: answer.page}, explainFailure(response, err)
	} else if err != nil {
		return Batch{}, explainFailure(response, err)
	}
	leftOut := r.takeSpilled(answer)
	batch := Batch{Contents: answer.Contents, Hints: Hints{LeftOut: leftOut, Failed: answer.failed, FacetSum: r.facetSum(answer)}}
	r.readExtent(answer, &batch)
	if err := r.readWayOn(at, answer, &batch); err != nil {
		return Batch{}, explainFailure(response, err)
	}
	if answer.parseErr != nil { // the page would seem to have no next link, and so to be the last
		return Batch{}, explainFailure(response, answer.parseErr)
	}
	return batch, nil
}

// readExtent gives a batch its page, and what the answer says of the list's length. A figure that the recipe names
// outranks one that the page shows.
func (r Recipe) readExtent(answer *Answer, batch *Batch) {
	if answer.page != nil || r.FollowsLinks() {
		if page := answer.html(); page != nil {
			batch.Extent = pager.Size(page, answer.cards, answer.Value(HTMLNext))
			batch.Page = page
			batch.Button = pager.OffersMore(answer.cards)
		}
	}
	if total := ParseCount(answer.Value(r.Total)); total > 0 {
		batch.Extent.Records = total
	}
	if pages := ParseCount(answer.Value(r.Pages)); pages > 0 {
		batch.Extent.Pages = pages
	}
}

// readWayOn gives a batch its next position, its claim, and whether it is final. It comes after [Recipe.readExtent].
func (r Recipe) readWayOn(at Position, answer *Answer, batch *Batch) error {
	if r.Postback == nil {
		batch.Next, batch.Claim = r.nextPosition(at, answer)
	} else if err := r.Postback.readPager(at, answer, batch); err != nil {
		return err
	}
	if batch.Next != nil {
		batch.Next.Above = answer.above
		if r.Postback == nil && r.postsForPages() && answer.page != nil {
			batch.Next.Pager = pagerSign(at, answer)
		}
	}
	if batch.Next == nil && r.FollowsLinks() && batch.postsForNext(answer) {
		batch.Claim = More
	}
	if batch.Page != nil && len(r.Counters) > 0 && at.mayBePage(pager.LastPage(batch.Page)) {
		batch.Next, batch.Claim = nil, NoMore // a form that is posted for a page past the last often fails
	}
	// A cursor that is there and null ends the list. One that is missing may mean that the API has changed.
	hasCursorKeys := func() bool { return !slices.ContainsFunc(r.Carried, func(c Carry) bool { return !answer.has(c.From) }) }
	isShort := len(batch.Records) < r.Size.Value
	batch.Final = !r.Paged() || isShort || batch.Claim == NoMore && hasCursorKeys()
	if more, isStated := r.flag(answer); isStated {
		batch.applyFlag(more)
	}
	return nil
}

// postsForNext reports whether the page goes on by posting a form. Its own figures outrank a button that is always shown.
func (b *Batch) postsForNext(answer *Answer) bool {
	statesEnd := b.Extent.Records == len(answer.cards) || b.Extent.Pages > 0 && b.Extent.Page == b.Extent.Pages
	return b.Page != nil && len(answer.cards) > 0 && !statesEnd && pager.PostsForNext(b.Page, answer.cards)
}

// mayBePage reports whether the position may be that of a page number, counted from 1. Batch 0 is usually page 1,
// but is page 2 if the first page came with the HTML and the recipe cannot ask for it.
func (p Position) mayBePage(number int) bool { return number == p.Batch+1 || number == p.Batch+2 }

// flag returns what an explicit flag of the answer says about a next batch.
func (r Recipe) flag(answer *Answer) (more, isStated bool) {
	if done, err := strconv.ParseBool(answer.Value(r.Done)); err == nil {
		return !done, true
	}
	if r.Unended != "" {
		return answer.has(r.Unended), true
	}
	more, err := strconv.ParseBool(answer.Value(r.More))
	return more, err == nil
}

// applyFlag applies an explicit flag such as has_more. A flag outranks all other signs.
func (b *Batch) applyFlag(more bool) {
	b.Claim, b.Final = NoMore, !more
	if more {
		b.Claim = More
	}
}

// nextPosition returns the position of the batch after the answer, or nil, and what the answer claims about that batch.
func (r Recipe) nextPosition(at Position, answer *Answer) (*Position, Claim) {
	if !r.Paged() {
		return nil, NoMore
	}
	// The server may have capped a short batch, so the offset moves on by the records that came.
	// A long batch holds something extra, such as an advert, which the server does not count.
	// A page number moves on as in [Recipe.Skip], so that a page that is tried again leads to where the pass went on.
	step := len(answer.Records)
	isLong := r.Size.Value > 0 && step > r.Size.Value
	if step == 0 || isLong || r.countsOnlyPages() {
		step = r.Size.Value
	}
	next, claim := &Position{Batch: at.Batch + 1, Offset: at.Offset + step}, Unsaid
	for _, carry := range r.Carried {
		value := carry.Take(answer)
		if r.zeroIsCursor(carry, at, answer) {
			value = "0"
		}
		if value == "" && at.Batch > 0 && carry.isSelectedLink() && answer.html() != nil {
			value = pager.NextAlike(answer.html()) // the selector may fit only the pager of the first page
		}
		switch {
		case value == "" && carry.From.InLastRecord() && len(answer.Records) > 0:
			return nil, More // the last record lacks its cursor: the list may go on, but cannot be followed
		case value == "" && carry.From.InLastRecord():
			return nil, Unsaid
		case value == "":
			return nil, NoMore
		case carry.From.isLink():
			claim = max(claim, Linked)
		case r.isCursor(carry):
			claim = Cursor
		}
		if carry.At == leaf.URL {
			value = r.withoutSession(message.Request{URL: value}).URL
		}
		next.Carried = append(next.Carried, value)
	}
	return next, claim
}

// zeroIsCursor reports whether the answer's cursor is a 0 that leads on, as when an index counts down. Most often
// 0 stands for no cursor, so the answer's flag must promise more.
func (r Recipe) zeroIsCursor(carry Carry, at Position, answer *Answer) bool {
	isPlainValue := carry.At != leaf.URL && carry.Part == "" && (carry.As == "" || carry.As.IsEscaping())
	if !isPlainValue || answer.Value(carry.From) != "0" || slices.Contains(at.Carried, "0") {
		return false
	}
	more, _ := r.flag(answer)
	return more
}

// isCursor reports whether a carried value promises a next batch. One from the last record does not, since the list's
// very last record has it too. Beside a counter, a value may be just the id of the search, unless its name says otherwise.
func (r Recipe) isCursor(carry Carry) bool {
	return !carry.From.InLastRecord() && (len(r.Counters) == 0 || secret.IsPagingName(string(carry.From)))
}

// Skip returns the position after a batch that could not be fetched, if it can be known without that batch.
func (r Recipe) Skip(at Position) (Position, bool) {
	next := Position{Batch: at.Batch + 1, Offset: at.Offset + r.Size.Value}
	if r.FollowsLinks() && len(at.Carried) == 1 {
		next.Carried = []string{pager.Skip(at.Carried[0])}
		return next, next.Carried[0] != ""
	}
	onlyCounts := len(r.Carried) == 0 && len(r.Counters) > 0
	return next, onlyCounts && (r.countsOnlyPages() || r.Size.Value > 0)
}

func (r Recipe) countsOnlyPages() bool {
	return len(r.Counters) > 0 && !slices.ContainsFunc(r.Counters, func(c Counter) bool { return c.By != ByPage })
}

// CountsOnlyRecords reports whether the recipe pages by offsets alone, so that a batch can begin at any record.
func (r Recipe) CountsOnlyRecords() bool {
	return len(r.Carried) == 0 && len(r.Counters) > 0 && !slices.ContainsFunc(r.Counters, func(c Counter) bool { return c.By == ByPage })
}

var withThousandsCommas = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)

// ParseCount reads a total such as "493", "1,204" or "items 0-19/493". It returns 0 for any other text.
func ParseCount(text string) int {
	text = text[strings.LastIndexByte(text, '/')+1:]
	if withThousandsCommas.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	n, _ := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	return n
}
