package source

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Subject is the record whose page is read.
type Subject struct {
	Address string // of the page
	Title   string // the start of a text that the list shows for it, or ""
	Stored  string // its stored row, or ""
}

var troubleHeading = regexp.MustCompile(`(?i)<(title|h1)\b[^>]*>\s*(<[^>]*>\s*)*((sign|log) ?in|error|oops|404|` +
	`[^<]{0,30}(went wrong|not found|maintenance|back soon|temporarily unavailable|just a moment|access denied))\b`)

// distrust returns why a page may not be the record's own, or nil. A site's error and login pages have headings
// too, and must not pass for a record that has little to say.
func distrust(visit *Visit, subject Subject, seen look) error {
	other := func(why string) error {
		return hint.Wrap(cause.Shape.Errorf("%s %s", message.Public(subject.Address), why),
			"open the page in a browser, and check the selectors of the detail fields")
	}
	fields := visit.Rules.DetailFields()
	lacking := len(seen.found) < len(fields)
	asked, got := pathOf(subject.Address), pathOf(seen.response.URL)
	moved := !strings.Contains(got, asked[strings.LastIndexByte(asked, '/')+1:])
	switch {
	case moved && (got == "" || got == pathOf(visit.Address)):
		return other("leads back to " + message.Public(seen.response.URL))
	case subject.Title != "" && strings.Contains(strings.ToLower(seen.text), strings.ToLower(subject.Title)) && (len(seen.found) > 0 || !loses(subject, seen)):
		return nil
	case (lacking || moved) && seen.response.Wall() != nil:
		return seen.response.Wall()
	case troubleHeading.MatchString(seen.Raw.HTML):
		return other("shows an error or a login in place of the record")
	case moved && lacking:
		return other("leads to " + message.Public(seen.response.URL) + ", which lacks some of the detail fields")
	case len(seen.found) == 0 && (len(fields) > 1 || fields[0].Required):
		return other("shows none of the detail fields")
	case loses(subject, seen) && !agrees(subject, seen):
		return other("lacks a field that it had, and nothing on it shows that it is still the record's page")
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

// loses reports whether a page lacks a field that has a stored value.
func loses(subject Subject, seen look) bool {
	stored := gjson.Parse(subject.Stored).Map()
	for name, value := range gjson.Parse(seen.Fields).Map() {
		if old := stored[name]; !seen.has(name) && old.Type != gjson.Null && old.Raw != value.Raw {
			return true
		}
	}
	return false
}

// agrees reports whether a page shows a field with its stored value.
func agrees(subject Subject, seen look) bool {
	stored := gjson.Parse(subject.Stored).Map()
	for name, value := range gjson.Parse(seen.Fields).Map() {
		if seen.has(name) && stored[name].Raw == value.Raw {
			return true
		}
	}
	return false
}
