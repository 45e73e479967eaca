package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// checkCards checks card, more, and the fields that are read from the cards.
func (h *healer) checkCards(ctx context.Context) error {
	namesCardOrMore := h.site.API == nil && (h.site.Card != "" || h.site.More != profile.More{})
	if !namesCardOrMore && !h.finder.Rules.WantsCards() {
		return nil
	}
	finder, found, err := h.discover(ctx, func(finder *discover.Finder) {
		if finder.API = nil; finder.Mode == source.API {
			finder.Mode = source.Auto
		}
	})
	isServed := found.Plan.Mode == source.HTTP && (found.Plan.ReadsCards() || finder.Mode == source.HTTP)
	var list mend.List
	switch {
	case showsNoCards(err) && found.Snapshot != nil && found.Snapshot.Served != nil: // the stored values may show a list that discovery cannot see
		if list, _ = h.followLinks(ctx, found); list.Recognised() == 0 {
			return cmp.Or(ctx.Err(), err)
		}
		err = nil
	case err != nil:
	case isServed:
		list, err = h.followLinks(ctx, found)
	default:
		list, err = h.moveInChrome(ctx, finder, found)
	}
	if err != nil {
		return err
	}
	if list.Recognised() == 0 && len(h.listed) > 0 && !h.finder.Rules.WantsCards() {
		h.parts = nil // the records are in a script's JSON, and without cards there is no telling a page from the last
		return nil
	} else if list.Recognised() == 0 {
		return errNoKnownRecord
	}
	if card := h.cardOf(found); h.site.Card != "" || list.Card != card {
		h.parts = slices.Insert(h.parts, 0, cardPart(card, list))
	}
	h.listed = slices.DeleteFunc(slices.Clone(list.Known), func(known *mend.Known) bool { return known == nil })
	findings, hollow := h.index.Cards(list)
	h.addFindings(findings)
	if hollow > 0 {
		why := fmt.Sprintf("%d of the %d cards that it finds lack most fields, and may be no records", hollow, len(list.Known))
		h.parts = append(h.parts, Part{Name: "card", Status: mend.Unchecked, Why: why, write: keep})
	}
	return nil
}

// cardOf returns the selector that a run of the profile would take the cards by.
func (h *healer) cardOf(found discover.Result) string { return cmp.Or(h.site.Card, found.Choice.Card) }

func (h *healer) locate(pages []*dom.Page, found discover.Result) mend.List {
	return h.index.Locate(pages, h.cardOf(found), h.site.Alike || h.site.Card == "" && found.Choice.Card != "")
}

func cardPart(old string, list mend.List) Part {
	part := Part{Name: "card", Old: old, New: list.Card, write: keep}
	if list.Card != old {
		part.Status, part.Why = mend.Mended, fmt.Sprintf("finds %d cards, of which %d show stored records", len(list.Known), list.Recognised())
		part.write = func(editor *profile.Editor) error { return editor.SetCard(list.Card) }
	}
	return part
}

// keep is the edit for a part that stays as it is.
func keep(*profile.Editor) error { return nil }

// morePart returns the part for a way on that has been seen to bring new cards.
func morePart(more profile.More) Part {
	return Part{
		Name: "more", Status: mend.Mended, Why: "brings new cards", New: more.Link + more.Click,
		write: func(editor *profile.Editor) error { return editor.SetMore(more) },
	}
}

func moreNotMended(status mend.Status, why string) Part {
	return Part{Name: "more", Status: status, Why: why, write: keep}
}

const noSecondBatch = "it brings no new cards, and nor does anything else on the page"
