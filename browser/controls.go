package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A controlList is what js/controls.js reports about a frame. That file explains the fields.
type controlList struct {
	Controls []control
	Boxes    []box
}

// A control is an element that can be clicked.
type control struct {
	pager.Shown
	Ancestors           []int // indexes of boxes, innermost first
	BesideList, Departs bool
}

// A box is an ancestor of a control.
type box struct {
	region.Element
	HoldsCards, InBody, Floats, FillsFrame bool
}

// listControls lists the frame's controls, or those that match the selector if there is one.
// A control's index in the list is what the script's function "click" takes.
func (t *Tab) listControls(ctx context.Context, frame cdp.FrameID, selector string) (controlList, error) {
	return run[controlList](ctx, t, frame, "listControls", selector)
}

// shown returns the controls as package pager judges them.
func (l controlList) shown() []pager.Shown {
	shown := make([]pager.Shown, len(l.Controls))
	for i, c := range l.Controls {
		inSideMatter := slices.ContainsFunc(c.Ancestors, func(index int) bool { return l.Boxes[index].isSideMatter() })
		shown[i] = c.Shown
		shown[i].Aside = inSideMatter || c.BesideList || c.Departs
	}
	return shown
}

// isSideMatter reports whether the controls in the box belong to something other than the list.
// Navigation and footers are not side matter here, as pagers are often marked up as those.
func (b box) isSideMatter() bool {
	if b.HoldsCards {
		return false
	}
	r := region.Classify(b.Element)
	// A header element further in may be the list's own.
	isSiteHeader := r.Declared&region.Header != 0 && (b.InBody || b.Role == "banner")
	return isSiteHeader || r.Declared&(region.Sidebar|region.Dialog) != 0 || r.Hinted&region.Carousel != 0
}
