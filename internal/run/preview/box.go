package preview

import (
	"fmt"
	"image"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Box is a rectangle in a [Picture], in its pixels. The zero value is nowhere.
type Box struct{ X, Y, Width, Height int }

func boxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

// edgesOf returns where an element of a photo's page is drawn. That is empty if the element cannot be seen.
// One with no size of its own, such as a link around a floating image, is where its children are.
func edgesOf(n *html.Node) (r image.Rectangle) {
	if _, err := fmt.Sscan(dom.Attr(n, browser.BoxAttribute), &r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y); err == nil {
		return r
	}
	r = image.Rectangle{}
	for child := range dom.Children(n) {
		r = r.Union(edgesOf(child))
	}
	return r
}

// edgesAround returns the smallest rectangle that holds what can be seen of some elements.
func edgesAround(elements []*html.Node) (r image.Rectangle) {
	for _, n := range elements {
		r = r.Union(edgesOf(n))
	}
	return r
}
