package cards

import (
	"slices"
	"strings"
)

// alignLead moves the values of a lead to the places that the cards have for them, so that the lead gives the same
// columns. A value that is like none of the cards' keeps its place.
func (c *Card) alignLead() {
	titles := titleLinks(c.root)
	sources := map[string]string{} // for each of the cards' places, the lead's place that has moved there
	for i, v := range c.values {
		if v.label != "" {
			continue
		}
		place := c.layout.placeLike(v)
		if len(titles) > 0 && (enclosing(v.node, "a") == titles[0] || titles[0].Parent == v.node && isHeading(v.node)) {
			place = c.layout.placeInTitle(v)
		}
		if source, isTaken := sources[place]; place != "" && (!isTaken || source == v.place()) {
			sources[place] = v.place()
			c.values[i].path = strings.TrimSuffix(place, "@"+v.attr)
		}
	}
}

// placeInTitle returns the cards' place for the text or the address of a title link, or "".
func (l *Layout) placeInTitle(v cardValue) string {
	name := map[string]string{"": "title", "href": "url"}[v.attr]
	if places := l.Places(name); name != "" && len(places) > 0 {
		return places[0]
	}
	return ""
}

// placeLike returns the place that ends in the most steps of a value's own, and of those the shortest, or "".
func (l *Layout) placeLike(v cardValue) (best string) {
	own, bestShared := strings.Split(v.place(), " > "), 0
	slices.Reverse(own)
	for _, field := range l.Fields {
		steps, shared := strings.Split(field.Place, " > "), 0
		for shared < min(len(own), len(steps)) && own[shared] == steps[len(steps)-1-shared] {
			shared++
		}
		if shared > bestShared || shared == bestShared && len(field.Place) < len(best) {
			best, bestShared = field.Place, shared
		}
	}
	return best
}
