package detailpage

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

var troubleHeading = regexp.MustCompile(`(?i)<(title|h1)\b[^>]*>\s*(<[^>]*>\s*)*((sign|log) ?in|error|oops|404|` +
	`[^<]{0,30}(went wrong|not found|maintenance|back soon|temporarily unavailable|just a moment|access denied))\b`)

// checkIsOwnPage returns why a page may not be the record's own, or nil. A site's error and login pages have headings
// too, and must not pass for a record that has little to say.
func (r *Reader) checkIsOwnPage(listAddress string, subject Subject, seen page) error {
	notOwn := func(why string) error {
		return hint.Wrap(cause.Shape.Errorf("%s %s", message.Public(subject.Address), why),
			"open the page in a browser, and check the selectors of the detail fields")
	}
	fields := r.rules.DetailFields()
	lacksField := len(seen.found) < len(fields)
	asked, got := pathOf(subject.Address), pathOf(seen.response.URL)
	lastSegment := asked[strings.LastIndexByte(asked, '/')+1:]
	redirected := !strings.Contains(got, lastSegment) // a redirect that keeps the record's slug or id does not count
	showsTitle := subject.Title != "" && strings.Contains(strings.ToLower(seen.text), strings.ToLower(subject.Title))
	switch {
	case redirected && (got == "" || got == pathOf(listAddress)):
		return notOwn("leads back to " + message.Public(seen.response.URL))
	case showsTitle && (len(seen.found) > 0 || !lostValue(subject, seen)):
		return nil
	case (lacksField || redirected) && seen.response.WallError() != nil:
		return seen.response.WallError()
	case troubleHeading.MatchString(seen.Raw.HTML):
		return notOwn("shows an error or a login in place of the record")
	case redirected && lacksField:
		return notOwn("leads to " + message.Public(seen.response.URL) + ", which lacks some of the detail fields")
	case len(seen.found) == 0 && (len(fields) > 1 || fields[0].Required):
		return notOwn("shows none of the detail fields")
	case lostValue(subject, seen) && !keptValue(subject, seen):
		return notOwn("lacks a field that it had, and nothing on it shows that it is still the record's page")
	}
	return nil
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(parsed.Path, "/")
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
