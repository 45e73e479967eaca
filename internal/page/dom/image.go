package dom

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	backgroundImage = regexp.MustCompile(`background(?:-image)?\s*:[^;]*url\(\s*['"]?([^'")]+)`)
	// Until a lazy image is scrolled into view, its src is a placeholder, so the attributes of lazy loaders come first.
	imageAttributes = strings.Fields("data-src data-lazy-src data-original data-lazy data-srcset data-lazy-srcset src srcset")
	lazyBackgrounds = strings.Fields("data-bg data-background-image")
)

// Image returns the address of the image that n shows, or will show once it is scrolled to.
func Image(n *html.Node) string {
	if n.Data != "img" {
		if found := backgroundImage.FindStringSubmatch(Attr(n, "style")); found != nil && !strings.HasPrefix(found[1], "data:") {
			return found[1]
		}
		if address := addressIn(n, lazyBackgrounds); strings.Contains(address, "/") { // without a slash, the value is a colour
			return strings.Trim(strings.TrimPrefix(address, "url("), `'")`)
		}
		return ""
	}
	address := addressIn(n, imageAttributes)
	// In a picture element, an image's sources are the siblings before it, back to any earlier image.
	for source := n.PrevSibling; address == "" && source != nil && source.Data != "img"; source = source.PrevSibling {
		if source.Data == "source" {
			address = addressIn(source, imageAttributes)
		}
	}
	return address
}

func addressIn(n *html.Node, attributes []string) string {
	for _, name := range attributes {
		address := strings.TrimSpace(Attr(n, name))
		if strings.HasSuffix(name, "srcset") {
			address, _, _ = strings.Cut(address, " ")
			address = strings.TrimSuffix(address, ",")
		}
		if address != "" && !strings.HasPrefix(address, "data:") {
			return address
		}
	}
	return ""
}
