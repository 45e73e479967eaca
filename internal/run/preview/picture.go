package preview

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"
	"time"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// Picture is a screenshot of a page from its top.
type Picture struct {
	Image         []byte
	MediaType     string
	Width, Height int
}

const (
	// listHeight is how many pixels of a list the picture shows: two rows of the usual cards.
	listHeight = 800
	// A picture reaches down to the list that is taken, unless that is more than five screens down, and to the other
	// lists if they are within three.
	maxHeight, maxHeightForOthers = 4500, 2700
	// pictureTimeout is how long rows that have been found may wait for their picture.
	pictureTimeout = time.Minute
)

// showsPage reports whether a failed inspection has met a page that is worth a picture, to show why it has no list.
func showsPage(inspection discover.Inspection, err error) bool {
	snapshot := inspection.Snapshot
	return cause.Of(err) == cause.NoList && snapshot != nil && (snapshot.Served != nil || snapshot.AtRest != nil)
}

// photograph loads the page once more, this time with its images. A failure costs only the picture.
func (p *heldPage) photograph(ctx context.Context, v *visit.Visit, inspection discover.Inspection, progress func(Progress)) {
	if inspection.Plan.Direct {
		p.noPicture = "The address answers with data and not with a page, so there is nothing to picture."
		return
	}
	progress(Progress{Text: "Taking a picture of the page"})
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	photo, err := p.takePhoto(ctx, v, layoutOf(inspection).Card)
	if err == nil {
		err = p.hold(photo, v.Steps)
	}
	switch {
	case errors.Is(err, chrome.ErrUnavailable):
		p.noPicture = "There is no picture, because Chrome could not be started."
	case err != nil && ctx.Err() != nil:
		p.noPicture = "There is no picture, because Chrome is busy with other sites or the page is slow to load."
	case err != nil:
		p.noPicture = "There is no picture: " + p.secrets.inMessage(err.Error()) + "."
	}
}

// hold makes the page's picture of a photo that was taken after some steps.
func (p *heldPage) hold(photo browser.Photo, steps []browser.Step) error {
	size, err := jpeg.DecodeConfig(bytes.NewReader(photo.JPEG))
	if err != nil {
		return err
	}
	frames := parseFrames(photo.Pages)
	painted, err := paintOver(photo.JPEG, p.secrets.placesIn(frames, steps))
	if err != nil {
		return err
	}
	p.picture = &Picture{Image: painted, MediaType: "image/jpeg", Width: size.Width, Height: size.Height}
	p.pictured = photo.Pages
	p.outlineLists(frames)
	return nil
}

// takePhoto waits for the cards of the list that is taken, if there is a selector for them.
func (p *heldPage) takePhoto(ctx context.Context, v *visit.Visit, card string) (browser.Photo, error) {
	tab, err := v.NewSession().Open(ctx, v.Address, visit.LoadImages)
	if err != nil {
		return browser.Photo{}, err
	}
	defer tab.Close()
	if err := tab.TakeSteps(ctx); err != nil {
		return browser.Photo{}, err
	}
	_, err = tab.AwaitSettled(ctx, func(pages []browser.Page) bool {
		_, found := findCards(parseFrames(pages), cards.Layout{Card: card})
		return card == "" || len(found) > 0
	})
	if err != nil && !errors.Is(err, browser.ErrNeverShown) {
		return browser.Photo{}, err
	}
	return tab.Photograph(ctx, func(pages []browser.Page) int { return p.heightFor(parseFrames(pages), card) })
}

func (p *heldPage) heightFor(frames []*dom.Page, takenCard string) int {
	reach := func(card string) int {
		_, found := findCards(frames, cards.Layout{Card: card})
		edges := edgesAround(found)
		const margin = 24
		return min(edges.Min.Y+listHeight, edges.Max.Y+margin)
	}
	height := min(reach(takenCard), maxHeight)
	for _, list := range p.lists {
		if other := reach(list.card); list.isClear && other <= maxHeightForOthers {
			height = max(height, other)
		}
	}
	return height
}

// parseFrames leaves out a frame that is too large to be read.
func parseFrames(pages []browser.Page) (frames []*dom.Page) {
	for _, page := range pages {
		if frame, err := dom.Parse(page.HTML, page.URL); err == nil {
			frames = append(frames, frame)
		}
	}
	return frames
}

// findCards returns a layout's cards in the frame that has the most of them.
func findCards(frames []*dom.Page, layout cards.Layout) (in *dom.Page, found []*html.Node) {
	if layout.Card == "" {
		return nil, nil
	}
	for _, frame := range frames {
		if inFrame, _, _ := layout.Cards(frame, true); len(inFrame) > len(found) { // a mistaken selector finds none
			in, found = frame, inFrame
		}
	}
	return in, found
}
