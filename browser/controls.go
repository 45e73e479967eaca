package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A controlList is what js/controls.js reports about a frame. That file explains the fields.
type controlList struct {
	Controls []control
	Boxes    []box
	Cards    int
	Elements int
	Slide    string
}

// A control is an element that can be clicked.
type control struct {
	pager.Shown
	Ancestors []int // indexes of boxes, innermost first
	Departs   bool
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

// listButtons is [Tab.listControls] for all controls but the links to other addresses.
func (t *Tab) listButtons(ctx context.Context, frame cdp.FrameID) (controlList, error) {
	const withLinks = false
	return run[controlList](ctx, t, frame, "listControls", "", withLinks)
}

// shown returns the controls as package pager judges them.
func (l controlList) shown() []pager.Shown {
	shown := make([]pager.Shown, len(l.Controls))
	for i, c := range l.Controls {
		shown[i] = c.Shown
		shown[i].Aside = c.Departs
		inCarousel := false
		for _, index := range c.Ancestors {
			b := l.Boxes[index]
			r := region.Classify(b.Element)
			if r.Hinted&region.Carousel != 0 {
				inCarousel = !b.HoldsCards // the outermost decides: a carousel of the cards may have a box for its arrows
			}
			shown[i].Aside = shown[i].Aside || b.isSideMatter(r)
			shown[i].InPager = shown[i].InPager || !b.HoldsCards && r.Is(region.Pager)
		}
		shown[i].Aside = shown[i].Aside || inCarousel
	}
	return shown
}

// isSideMatter reports whether the controls in the box, which is the region r, belong to something other than the list.
// Navigation and footers are not side matter here, as pagers are often marked up as those.
func (b box) isSideMatter(r region.Region) bool {
	// A header element further in may be the list's own.
	isSiteHeader := r.Declared&region.Header != 0 && (b.InBody || b.Role == "banner")
	return !b.HoldsCards && (isSiteHeader || r.Declared&(region.Sidebar|region.Dialog) != 0)
}
