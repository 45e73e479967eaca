// Package heal mends a profile after a site's redesign. Start with [Site], and then call [Result.Apply].
//
// This package fetches today's pages, as a run would but with none of the profile's selectors to rely on.
// Package mend compares them with the stored records. Nothing is stored or published.
package heal

import (
	"context"
	"database/sql"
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

// HasSelectors reports whether a profile names anything that [Site] could mend.
func HasSelectors(site profile.Profile) bool {
	hasDetailFields := site.Detail != nil && !site.Detail.FindsFields()
	return site.Card != "" || len(site.Fields) > 0 || hasDetailFields || site.More != profile.More{}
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
// It goes by the site's records in db.
func Site(ctx context.Context, db *sql.DB, finder *discover.Finder, site profile.Profile) (Result, error) {
	stored, err := loadStored(ctx, db, site)
	if err != nil {
		return Result{}, err
	}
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
	for i := range h.parts {
		if h.parts[i].Name == "more" {
			h.parts[i].Old = site.More.Link + site.More.Click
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
			Name: prefix + field.Name, Status: finding.Status, Why: finding.Why,
			Old: describe(field), New: describe(finding.Field), Examples: finding.Examples,
			write: func(editor *profile.Editor) error { return editor.SetField(finding.Field, isDetail) },
		})
	}
	return parts
}

// describe names the source of a field's text, with its attribute, which may be all that has changed.
func describe(field transform.Field) string {
	if field.Attr != "" {
		return fmt.Sprintf("%s (attr: %s)", mend.Describe(field), field.Attr)
	}
	return mend.Describe(field)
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
