package preview

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// placesIn returns where a page shows a secret, or may show what the profile's steps have typed.
func (s secrets) placesIn(frames []*dom.Page, steps []browser.Step) (places []image.Rectangle) {
	hasTyped := slices.ContainsFunc(steps, func(step browser.Step) bool { return step.Action == browser.Fill })
	for _, frame := range frames {
		for n := range frame.Root().Descendants() {
			switch {
			case n.Type == html.TextNode && s.areIn(n.Data):
				places = append(places, edgesOf(drawerOf(n)))
			case n.Type == html.ElementNode && (n.Data == "input" || n.Data == "textarea"):
				if hasTyped || s.areIn(dom.Attr(n, "value")) || s.areIn(dom.Attr(n, "placeholder")) {
					places = append(places, edgesOf(n))
				}
			}
		}
	}
	return places
}

func (s secrets) areIn(text string) bool { return s.inData(text) != text }

// drawerOf returns the element that draws a text. That is its parent, except that a menu draws its options.
func drawerOf(text *html.Node) *html.Node {
	for n := range text.Ancestors() {
		if n.Data == "select" {
			return n
		}
	}
	return text.Parent
}

// paintOver returns a JPEG with grey rectangles on it.
func paintOver(encoded []byte, places []image.Rectangle) ([]byte, error) {
	if len(places) == 0 {
		return encoded, nil
	}
	photo, err := jpeg.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(photo.Bounds())
	draw.Draw(canvas, canvas.Bounds(), photo, image.Point{}, draw.Src)
	for _, place := range places {
		draw.Draw(canvas, place, image.NewUniform(color.Gray{Y: 0xb0}), image.Point{}, draw.Src)
	}
	var painted bytes.Buffer
	err = jpeg.Encode(&painted, canvas, &jpeg.Options{Quality: 90})
	return painted.Bytes(), err
}
