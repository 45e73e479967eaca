package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// paging sorts the leaves that change from call to call by what explains their changes.
type paging struct {
	*trace
	// rewinding is set when the aim is the list's first batch. A counter can be run backwards to it, and a carried
	// value cannot, so counters are preferred.
	rewinding bool

	ranges      *ranges          // nil if the calls ask for batches of one length
	counters    []recipe.Counter // each starts at the first call, even if that call lacks the leaf
	carried     []recipe.Carry   // positions taken from the previous answer, such as cursors
	refreshed   []recipe.Carry   // session tokens taken from the previous answer
	unexplained []string
}

// findPaging explains each leaf that changes, and makes the recipe start at the anchor.
func (f *Feed) findPaging() {
	p := &paging{trace: f.trace()}
	p.explainAll()
	f.Recipe, f.Anchor = p.recipe()
	f.Unexplained = p.unexplained
	for _, c := range f.Recipe.Counters {
		f.addReason("%s went %s", c.At, p.history(c.At))
	}
	for _, c := range f.Recipe.Carried {
		f.addReason("%s was each time the value at %s in the answer before", c.At, c.From)
	}
	f.Sizes = p.sizeLeaves()
	if p.ranges != nil {
		f.addReason("the calls asked for ranges of different lengths")
		f.offsets = p.ranges.offsets
		if p.ranges.sizeLeaf != "" {
			f.Sizes = []string{p.ranges.sizeLeaf}
		}
		if f.Form == record.JSON {
			f.bindCards() // a record that came twice could not be paired with its card
		}
	}
}

// The browser fills in these headers, and they never page. The random boundary in a form's Content-Type
// may look like a counter by chance.
var browserHeaders = []string{"header.Cookie", "header.Referer", "header.Content-Type"}

func (p *paging) explainAll() {
	roots := leaf.Of(p.feed.latestRequest())
	if !p.rewinding && p.changes(leaf.URL) {
		// If each answer gives the whole next URL, the parts of the URL need no explanation.
		if carry, ok := p.asCarry(leaf.URL); ok {
			p.carried = append(p.carried, carry)
			roots = slices.DeleteFunc(roots, func(root leaf.Leaf) bool { return leaf.Within(root.Address, leaf.URL) })
		}
	}
	if len(p.carried) == 0 {
		p.ranges = p.findRanges()
	}
	for _, root := range roots {
		if !slices.Contains(browserHeaders, root.Address) {
			p.explain(root)
		}
	}
}

// explain explains a leaf as a whole if it can, and otherwise the leaves inside it.
// It reports whether it explained any.
func (p *paging) explain(l leaf.Leaf) bool {
	if !p.changes(l.Address) {
		return false
	}
	if p.ranges.explains(l.Address) {
		return true
	}
	carry, isCarried := p.asCarry(l.Address)
	counter, isCounter := p.asCounter(l.Address)
	switch {
	case isCarried && !isCounter && p.isSessionToken(l, carry):
		p.refreshed = append(p.refreshed, carry)
	case isCarried && (!isCounter || p.carryBeatsCounter(l, carry, counter)):
		p.carried = append(p.carried, carry)
	case isCounter:
		p.counters = append(p.counters, counter)
	default:
		return p.explainInside(l)
	}
	return true
}

// explainInside explains the leaves inside a leaf. If nothing inside accounts for the change, it notes the innermost
// leaf that has a name as unexplained.
func (p *paging) explainInside(l leaf.Leaf) (explained bool) {
	before := len(p.unexplained)
	if !looksRandom(l) {
		for _, inner := range l.Inside {
			explained = p.explain(inner) || explained
		}
	}
	accountedFor := explained || len(p.unexplained) > before
	if !accountedFor && !l.Piece && !l.IsWholePart() {
		p.unexplained = append(p.unexplained, l.Address)
	}
	return explained
}

// isSessionToken reports whether a carried leaf is a token that each answer renews, and not the position in the list.
// That takes a secret's name, and another leaf that can be the position. A page's view state always belongs to the session.
func (p *paging) isSessionToken(token leaf.Leaf, carry recipe.Carry) bool {
	if secret.IsViewState(token.Name) {
		return true
	}
	if !hasSecretName(token.Name) || secret.IsPagingName(token.Name+string(carry.From)) {
		return false
	}
	for address, l := range p.leaves[p.last()] {
		if leaf.Overlap(address, token.Address) || !p.changes(address) || hasSecretName(l.Name) {
			continue
		}
		if _, isCounter := p.asCounter(address); isCounter && !l.Piece {
			return true
		}
		if _, isCarried := p.asCarry(address); isCarried {
			return true
		}
	}
	return false
}

// hasSecretName is true of csrf_token, and not of page_token.
func hasSecretName(name string) bool { return secret.IsSecretName(name) && !secret.IsPagingName(name) }

var (
	nextName = regexp.MustCompile(`(?i)next|cursor|continu|after|token`)
	idName   = regexp.MustCompile(`(?i)after|before|since|last|max|min|id$|cursor|until`)
)

// carryBeatsCounter breaks the tie for a number that goes up evenly and is also found in the previous answer.
// Counting ids would go wrong at the first gap in them. Carrying a number that agreed by chance would go wrong too.
func (p *paging) carryBeatsCounter(l leaf.Leaf, carry recipe.Carry, counter recipe.Counter) bool {
	switch {
	case counter.By == recipe.ByPage && counter.Step != 0:
		return true // the step is neither one page nor one batch, so these are ids that happen to be evenly spaced
	case p.rewinding:
		return false
	case carry.From.InLastRecord():
		return idName.MatchString(l.Name)
	}
	return nextName.MatchString(string(carry.From))
}

var hexadecimal = regexp.MustCompile(`^[0-9a-f-]{6,}$`)

// minPiecesOfRandomText is how many runs of digits it takes to tell a random token from a value such as p2n20.
const minPiecesOfRandomText = 3

// looksRandom reports whether a leaf is a hash or a random token, so that any pattern in its digits is chance.
func looksRandom(l leaf.Leaf) bool {
	if hexadecimal.MatchString(l.Value) && strings.ContainsAny(l.Value, "abcdef") {
		return true
	}
	// A value that was put together from numbers has separators between them, as in 2024-05-01_20.
	dashes := strings.Count(l.Value, "-") + strings.Count(l.Value, "_")
	separated := strings.ContainsAny(l.Value, " ,;:|~/&={[") || dashes >= len(l.Inside)-1
	return len(l.Inside) >= minPiecesOfRandomText && !separated
}

// recipe returns the feed's recipe with the paging that was found, and the anchor: the call at which it starts.
// That is the second call if the first one had no cursor yet.
func (p *paging) recipe() (r recipe.Recipe, anchor int) {
	r = p.feed.Recipe.Clone()
	r.Counters, r.Carried = slices.Clone(p.counters), slices.Clone(p.carried)
	r.Refreshed, r.Session = p.refreshed, nil
	for _, token := range r.Refreshed {
		r.Session = append(r.Session, token.At)
	}
	if slices.ContainsFunc(r.Carried, func(c recipe.Carry) bool { return p.sent(0, c.At) == "" }) {
		anchor = 1
	}
	for _, carry := range r.Carried {
		// Neither can fail: the leaf came from this request.
		if sent := p.leaves[anchor][carry.At]; carry.As.WritesRaw() {
			r.Request, _ = leaf.SetRaw(r.Request, carry.At, sent.Raw)
		} else {
			r.Request, _ = leaf.Set(r.Request, carry.At, sent.Value)
		}
	}

	r.Size = recipe.Size{}
	if !r.Paged() && p.ranges == nil {
		return r, anchor
	}
	for _, call := range p.feed.Calls {
		r.Size.Value = max(r.Size.Value, len(call.Answer.Records))
	}
	for i, c := range r.Counters {
		r.Counters[i].Start += int64(anchor) * cmp.Or(c.Step, 1)
		if c.By == recipe.ByOffset { // an offset's step is the page size, which a recipe keeps in Size
			r.Size.Value = int(c.Step)
			r.Counters[i].Step = 0
		}
	}
	p.markRangeEnds(r.Counters, int64(r.Size.Value))
	if p.ranges != nil {
		r.Size = recipe.Size{At: p.ranges.sizeLeaf, Value: p.ranges.size}
		// Beside ranges, an offset that goes up evenly does so by chance, but a call may have a number.
		r.Counters = slices.DeleteFunc(r.Counters, func(c recipe.Counter) bool { return c.By != recipe.ByPage })
		r.Counters = append(r.Counters, p.ranges.counters...)
	}
	return r, anchor
}

// markRangeEnds handles two offsets that move together, as in from=20&to=39. The higher one is the end of a range.
func (p *paging) markRangeEnds(counters []recipe.Counter, pageSize int64) {
	lowest := -1
	for i, c := range p.counters {
		if c.By == recipe.ByOffset && (lowest < 0 || c.Start < p.counters[lowest].Start) {
			lowest = i
		}
	}
	for i, c := range counters {
		// An inclusive range ends one short of a page size after its start.
		if c.By == recipe.ByOffset && c.Start-counters[lowest].Start >= pageSize-1 {
			counters[i].By = recipe.ByEnd
			counters[i].Start -= pageSize
		}
	}
}
