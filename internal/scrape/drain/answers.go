package drain

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// AnswerRules decide what the facts about a replayed answer mean, in the light of the plan's earlier answers.
// The loop applies them to every batch, and so must anyone who reads batches without it. The zero value is ready
// for a plan's first batch.
type AnswerRules struct {
	// PagesClose is set once a page of the site has ended with a closing tag.
	PagesClose bool `json:"pages_close,omitempty"`
	// LinkedWithoutButton is set once a page has had a next link and no "load more" button.
	LinkedWithoutButton bool `json:"buttonless,omitempty"`
	// ProfileKeyMissing is set if no record of the first batch had the key that the profile names.
	ProfileKeyMissing bool `json:"keyless,omitempty"`
	// PassedOver are the other links of a first page that had a next link. They lead to something else than the list.
	PassedOver []string `json:"passed_over,omitempty"`
}

// Apply returns the batch with the claim that follows from its facts, or an error if it is no batch of the list.
func (r *AnswerRules) Apply(at source.Position, batch source.Batch) (source.Batch, error) {
	if batch.ShowsEmpty {
		batch.Claim, batch.Final = recipe.NoMore, true
		return batch, nil
	}
	answer, hasNext := batch.Answer, batch.Next != source.Nowhere
	r.PagesClose = r.PagesClose || answer.Closed
	if r.isCutShort(answer, hasNext) {
		return source.Batch{}, cause.Network.Errorf("%s was cut short", message.PublicPage(answer.URL))
	}
	if at == source.Start {
		r.ProfileKeyMissing = answer.LacksProfileKey
	}
	// Records without their key are something else, such as error messages. But a key that the profile names and
	// that was never there is a mistake in the profile, which the gate explains better.
	if answer.Keyless != nil && !r.ProfileKeyMissing {
		return source.Batch{}, answer.Keyless
	}
	r.LinkedWithoutButton = r.LinkedWithoutButton || hasNext && !answer.PageHasButton
	if at == source.Start && hasNext {
		r.PassedOver = answer.OtherLinks
	}
	if r.turnsToButton(answer, hasNext) || r.endsInTie(answer, hasNext) {
		batch.Claim = recipe.More
	}
	return batch, nil
}

// isCutShort reports whether a page that seems to be the last has only lost its end, and its next link with it.
// HTML needs no closing tags, so their lack says something only on a site that writes them.
func (r *AnswerRules) isCutShort(answer source.Answer, hasNext bool) bool {
	return r.PagesClose && answer.Unclosed && !hasNext
}

// turnsToButton reports whether a chain of pages goes on by a "load more" button where its links end.
// A button that every page has may be part of the site's template, and says nothing.
func (r *AnswerRules) turnsToButton(answer source.Answer, hasNext bool) bool {
	return r.LinkedWithoutButton && answer.PageHasButton && !hasNext
}

// endsInTie reports whether a chain of pages ends only because several links offer more, and none is the likeliest.
func (r *AnswerRules) endsInTie(answer source.Answer, hasNext bool) bool {
	return !hasNext && slices.ContainsFunc(answer.OtherLinks, func(link string) bool { return !slices.Contains(r.PassedOver, link) })
}
