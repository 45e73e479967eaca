package detailpage

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const troubleWords = `((sign|log) ?in|error|oops|404|` +
	`[^<]{0,30}(went wrong|not found|maintenance|back soon|temporarily unavailable|just a moment|access denied))\b`

var (
	troubleHeading = regexp.MustCompile(`(?i)<(title|h1)\b[^>]*>\s*(<[^>]*>\s*)*` + troubleWords)
	troubleTitle   = regexp.MustCompile(`(?i)^` + troubleWords)
)

// checkIsOwnPage returns why a page may not be the record's own, or nil. A site's error and login pages have headings
// too, and must not pass for a record that has little to say.
func (r *Reader) checkIsOwnPage(listAddress string, subject Subject, seen page) error {
	if err := r.checkIsNoStandIn(listAddress, subject, seen); err != nil {
		return err
	}
	fields, isEmpty, lost := r.rules.DetailFields(), len(seen.found) == 0, lostValue(subject, seen)
	switch {
	case showsTitle(subject, seen), showsPhrase(subject, seen) && (!isEmpty || !lost):
		return nil
	case isRedirected(subject, seen) && r.lacksField(seen):
		return r.notOwnPage(subject, "leads to "+message.Public(seen.response.URL)+", which lacks some of the detail fields")
	case isEmpty && (r.learned != nil || len(fields) > 1 || fields[0].Required):
		return r.notOwnPage(subject, "shows none of the detail fields")
	case lost && !keptValue(subject, seen):
		return r.notOwnPage(subject, "lacks a field that it had, and nothing on it shows that it is still the record's page")
	}
	return nil
}

// checkIsNoStandIn returns an error if the site has plainly sent another page in place of the record's:
// its list, or an error, login or challenge page.
func (r *Reader) checkIsNoStandIn(listAddress string, subject Subject, seen page) error {
	redirected, got := isRedirected(subject, seen), pathOf(seen.response.URL)
	if redirected && (got == "" || got == pathOf(listAddress)) {
		return r.notOwnPage(subject, "leads back to "+message.Public(seen.response.URL))
	}
	mentionsRecord := showsTitle(subject, seen) || showsPhrase(subject, seen)
	// Found fields prove less than a profile's: any page of the site may have a description.
	if mentionsRecord && len(seen.found) > 0 && r.learned == nil {
		return nil
	}
	wall := seen.response.WallError()
	mayBeWall := r.lacksField(seen) || redirected
	if mentionsRecord { // a record's own page may have a login form in its header, and a CAPTCHA under its comments
		isBarred := seen.document != nil && facts.AsksForPassword(seen.document.Root()) || cause.Of(wall) == cause.Challenge && len(seen.found) == 0
		mayBeWall = isBarred && (redirected || lostValue(subject, seen))
	}
	// The heading of a bug report may well be "Error on saving".
	isOwnHeading := isHeadedByTitle(subject, seen) || mentionsRecord && troubleTitle.MatchString(titleOf(subject))
	switch {
	case mayBeWall && wall != nil:
		return wall
	case !isOwnHeading && troubleHeading.MatchString(seen.Raw.HTML):
		return r.notOwnPage(subject, "shows an error or a login in place of the record")
	}
	return nil
}

func (r *Reader) notOwnPage(subject Subject, why string) error {
	advice := "open the page in a browser, and check the selectors of the detail fields"
	if r.learned != nil {
		advice = "open the page in a browser; if it is the record's, name its fields under detail in a profile"
	}
	return hint.Wrap(cause.Shape.Errorf("%s %s", message.Public(subject.Address), why), advice)
}

func (r *Reader) lacksField(seen page) bool {
	return len(seen.found) == 0 || len(seen.found) < len(r.rules.DetailFields())
}

// isRedirected reports whether the address has led elsewhere. A redirect that keeps the record's slug or id does not count.
func isRedirected(subject Subject, seen page) bool {
	asked := pathOf(subject.Address)
	return !strings.Contains(pathOf(seen.response.URL), asked[strings.LastIndexByte(asked, '/')+1:])
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(parsed.Path, "/")
}

// titleOf returns the record's title, without the ellipsis of one that the list has cut short. It may be "".
func titleOf(subject Subject) string {
	return strings.TrimRight(record.Label("", subject.Row), "…. ")
}

// showsPhrase reports whether a page has the record's longest phrase anywhere, which may also be in a menu.
func showsPhrase(subject Subject, seen page) bool {
	phrase := transform.IdentifyingPhrase(subject.Row)
	return phrase != "" && strings.Contains(strings.ToLower(seen.text), strings.ToLower(phrase))
}

// showsTitle reports whether the record's title stands by itself on a page, and not just as a link among others.
func showsTitle(subject Subject, seen page) bool {
	title := facts.Fold(titleOf(subject))
	return isHeadedByTitle(subject, seen) || title != "" && seen.hasElement(func(n *html.Node) bool {
		isText := n.FirstChild != nil && n.FirstChild.Type == html.TextNode && facts.Fold(n.FirstChild.Data) == title
		return isText && !isInLink(n)
	})
}

// isHeadedByTitle reports whether a main heading of the page starts with the record's title.
func isHeadedByTitle(subject Subject, seen page) bool {
	title := facts.Name(strings.ToLower(titleOf(subject)))
	return title != "" && seen.hasElement(func(n *html.Node) bool {
		return n.Data == "h1" && strings.HasPrefix(facts.Name(strings.ToLower(dom.Text(n)))+"_", title+"_")
	})
}

func isInLink(n *html.Node) bool {
	for n != nil && n.Data != "a" {
		n = n.Parent
	}
	return n != nil
}

func (p page) hasElement(matches func(*html.Node) bool) bool {
	if p.document == nil {
		return false
	}
	for n := range dom.Elements(p.document.Root()) {
		if matches(n) {
			return true
		}
	}
	return false
}

// lostValue reports whether a page lacks a field that has a stored value.
func lostValue(subject Subject, seen page) bool {
	stored := gjson.Parse(subject.Stored).Map()
	for name, value := range gjson.Parse(seen.Fields).Map() {
		if old := stored[name]; !seen.has(name) && old.Type != gjson.Null && old.Raw != value.Raw {
			return true
		}
	}
	return false
}

// keptValue reports whether a page shows a field with its stored value.
func keptValue(subject Subject, seen page) bool {
	stored := gjson.Parse(subject.Stored).Map()
	for name, value := range gjson.Parse(seen.Fields).Map() {
		if seen.has(name) && stored[name].Raw == value.Raw {
			return true
		}
	}
	return false
}
