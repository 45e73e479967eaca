// Package heal mends a profile after a site's redesign. Start with [Load] and [Site], and then call [Result.Apply].
//
// This package fetches today's pages, as a run would but with none of the profile's selectors to rely on.
// Package mend compares them with the stored records. Nothing is stored or published.
package heal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A Result is what has been found out about each selector of a profile.
type Result struct {
	Parts []Part // card, more, and then the fields in the profile's order
}

// A Part is card, more or a field.
type Part struct {
	Name   string // as in the profile: card, more, fields.price or detail.fields.sku
	Status mend.Status
	Why    string

	selector string // the mended one, for people
	write    func(*profile.Editor) error
}

// Count returns how many parts have a status.
func (r Result) Count(status mend.Status) (count int) {
	for _, part := range r.Parts {
		if part.Status == status {
			count++
		}
	}
	return count
}

// Apply makes the edits. A part that cannot be written becomes unmended, and says which selector it needs.
func (r Result) Apply(editor *profile.Editor) {
	for i, part := range r.Parts {
		if err := part.write(editor); err != nil {
			r.Parts[i].Status, r.Parts[i].Why = mend.Unmended, fmt.Sprintf("set it to %s yourself: %v", part.selector, err)
		}
	}
}

// A healer holds the state of one call of [Site].
type healer struct {
	site   profile.Profile
	finder *discover.Finder
	index  *mend.Index
	stored []mend.Known

	parts    []Part                  // for card and more
	findings map[string]mend.Finding // by the field's name
	listed   []*mend.Known           // the stored records that the list shows today
}

// Site checks a profile's selectors on the list that a finder is for, and looks for new ones where they have broken.
func Site(ctx context.Context, finder *discover.Finder, site profile.Profile, stored mend.Stored) (Result, error) {
	spec := transform.Spec{Locale: site.Locale, Fields: site.Fields, Key: site.Key}
	if site.Detail != nil {
		spec.Detail = site.Detail.Fields
	}
	index, err := mend.NewIndex(spec, stored, time.Now())
	if err != nil {
		return Result{}, err
	}
	h := &healer{site: site, finder: finder, index: index, stored: stored.Records, findings: map[string]mend.Finding{}}
	for _, step := range []func(context.Context) error{h.checkLogin, h.checkObjects, h.checkCards, h.checkDetails} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	result := Result{Parts: append(h.parts, h.partsFor("fields.", spec.Fields, false)...)}
	result.Parts = append(result.Parts, h.partsFor("detail.fields.", spec.Detail, true)...)
	if result.Count(mend.Mended)+result.Count(mend.Unmended) > 0 { // after a redesign, a selector that cannot be checked is suspect
		for i, part := range result.Parts {
			if part.Status == mend.Unchecked {
				result.Parts[i].Status, result.Parts[i].Why = mend.Unmended, "cannot tell: "+part.Why
			}
		}
	}
	return result, nil
}

// checkLogin keeps a guest's page from being taken for a redesign.
func (h *healer) checkLogin(ctx context.Context) error {
	if h.site.LoggedIn == "" {
		return nil
	}
	_, err := source.Retry(ctx, func() (struct{}, error) {
		return struct{}{}, h.finder.Visit.CheckLogin(ctx, h.finder.Mode != source.HTTP)
	})
	return err
}

func (h *healer) addFindings(findings []mend.Finding) {
	for _, finding := range findings {
		h.findings[finding.Field.Name] = finding
	}
}

func (h *healer) partsFor(prefix string, fields []transform.Field, isDetail bool) (parts []Part) {
	for _, field := range fields {
		finding := h.findings[field.Name]
		parts = append(parts, Part{
			Name: prefix + field.Name, Status: finding.Status, Why: finding.Why, selector: mend.Describe(finding.Field),
			write: func(editor *profile.Editor) error { return editor.SetField(finding.Field, isDetail) },
		})
	}
	return parts
}

// How much of a list is read.
const (
	// minBatches shows that a next link works beyond the first page, and brings cards with rarer fields.
	minBatches = 3
	// The reading goes on until it has met enoughKnown stored records, or has read maxBatches.
	enoughKnown = 20
	maxBatches  = 30
)

func hasEnough(batches, recognised int) bool {
	return batches >= maxBatches || batches >= minBatches && recognised >= enoughKnown
}

var errNoKnownRecord = hint.Wrap(errors.New("the list shows none of the stored records, so there is nothing to go by"),
	"check that the address still leads to the list, and that any login holds; pagedrain init writes a profile afresh")
