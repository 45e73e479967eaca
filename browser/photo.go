package browser

import (
	"context"
	"math"

	"github.com/chromedp/cdproto/cdp"
)

// BoxAttribute is the attribute in which the elements of a [Photo]'s pages say where they are drawn: the left, top,
// right and bottom edges in pixels, as in "10 200 310 240". An element that cannot be seen does not have it.
// One that draws nothing but text has the edges of that text, however wide the room for it is.
const BoxAttribute = "data-pagedrain-box"

// Photo is the top of a page as a person sees it, with the HTML behind it.
type Photo struct {
	JPEG  []byte
	Pages []Page // as [Tab.Pages] returns them, and with a [BoxAttribute] on what is in the photo
}

// photoQuality keeps small text sharp, at a fifth of the size of a PNG with photographs in it.
const photoQuality = 85

// Photograph scrolls to the top of the page, and takes a photo from there that is at least one screen high.
// heightFor is shown the whole page with its boxes, and says how much of it is wanted.
// Images show only in a tab that has [TabOptions.Media].
func (t *Tab) Photograph(ctx context.Context, heightFor func([]Page) int) (photo Photo, _ error) {
	if _, err := t.drawDownTo(ctx, 0); err != nil {
		return photo, err
	}
	whole, err := t.measure(ctx, math.MaxInt32)
	if err != nil {
		return photo, err
	}
	wanted := max(heightFor(whole), viewportHeight)
	pageHeight, err := t.drawDownTo(ctx, wanted)
	if err != nil {
		return photo, err
	}
	if _, err := t.closeConsent(ctx); err != nil { // some dialogs come only once the page is scrolled
		return photo, err
	}
	height := max(min(wanted, pageHeight), viewportHeight)
	if photo.Pages, err = t.measure(ctx, height); err != nil {
		return photo, err
	}
	var shot struct {
		Data []byte `json:"data"`
	}
	err = t.call(ctx, "Page.captureScreenshot", map[string]any{
		"format": "jpeg", "quality": photoQuality, "captureBeyondViewport": height > viewportHeight,
		"clip": map[string]int{"x": 0, "y": 0, "width": viewportWidth, "height": height, "scale": 1},
	}, &shot)
	photo.JPEG = shot.Data
	return photo, err
}

// drawDownTo has the main frame draw what is above a height, and returns the height of its page.
func (t *Tab) drawDownTo(ctx context.Context, height int) (pageHeight int, _ error) {
	frames, err := t.frames(ctx)
	if err != nil || len(frames) == 0 {
		return 0, err
	}
	return run[int](ctx, t, frames[0], "drawDownTo", height)
}

// edges are those of a box, in pixels from the top left of the main frame.
type edges struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// measure is [Tab.Pages] with the boxes of all that is above a height.
func (t *Tab) measure(ctx context.Context, height int) (pages []Page, _ error) {
	frames, err := t.frames(ctx)
	if err != nil {
		return nil, err
	}
	for i, frame := range frames {
		place := edges{Right: viewportWidth, Bottom: float64(height)}
		if i > 0 {
			if place, err = t.edgesOf(ctx, frame); err != nil && !isCommandError(err) {
				return nil, err
			}
			place.Right, place.Bottom = min(place.Right, viewportWidth), min(place.Bottom, float64(height))
		}
		page, err := run[*Page](ctx, t, frame, "measure", BoxAttribute, place)
		if err != nil {
			return nil, err
		}
		if page != nil {
			page.frame = frame
			pages = append(pages, *page)
		}
	}
	return pages, nil
}

// edgesOf returns where a frame's document is drawn. Chrome answers with an error for a frame that is not drawn.
func (t *Tab) edgesOf(ctx context.Context, frame cdp.FrameID) (edges, error) {
	var owner struct {
		Node cdp.BackendNodeID `json:"backendNodeId"`
	}
	if err := t.call(ctx, "DOM.getFrameOwner", map[string]any{"frameId": frame}, &owner); err != nil {
		return edges{}, err
	}
	var box struct {
		Model struct {
			Corners [8]float64 `json:"content"` // x and y of each, clockwise from the top left
		} `json:"model"`
	}
	err := t.call(ctx, "DOM.getBoxModel", owner, &box)
	corners := box.Model.Corners
	return edges{Left: corners[0], Top: corners[1], Right: corners[4], Bottom: corners[5]}, err
}
