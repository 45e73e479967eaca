package survey

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/netcapture"
)

// scriptDataIn returns the longest list in the JSON of a page's script elements. It is for a page that shows no
// cards without its scripts, when there is no browser to run them. With no cards to check it by, it is only a guess.
func scriptDataIn(page *Page) (data Candidate, found bool) {
	call := netcapture.Call{Kind: netcapture.Document, Method: http.MethodGet, URL: page.URL, Status: page.Status, Header: page.Header, Body: page.Body}
	feed := infer.Best(infer.Evidence{Address: page.URL, Calls: []netcapture.Call{call}})
	if feed == nil || feed.Recipe.Cards != nil || !readsAsRecords(feed.Records()) || describesThePage(feed.Records()) {
		return Candidate{}, false
	}
	records := feed.Records()
	data = Candidate{Count: len(records), Page: page, weak: true, scriptData: feed.Recipe.Reading, firstJSON: records[0]}
	data.add("script_data", 0, "it is the longest list in the JSON of the page's scripts, at "+string(feed.Recipe.Records))
	return data, true
}

// readsAsRecords reports whether nearly every object has words of its own, as a title is. A script's settings,
// such as the sizes of advertisements, have only numbers and codes.
func readsAsRecords(objects []string) bool {
	seen, worded := map[string]bool{}, 0
	for _, object := range objects {
		hasOwnWords := false
		jsonpath.Walk(gjson.Parse(object), func(_ jsonpath.Path, value gjson.Result) bool {
			if isWords(value.Str) && !seen[value.Str] {
				seen[value.Str], hasOwnWords = true, true
			}
			return true
		})
		if hasOwnWords {
			worded++
		}
	}
	return record.NearlyAll(worded, len(objects))
}

// describesThePage reports whether the objects are structured data of several types, such as a site, its page and
// its publisher. Those are no list.
func describesThePage(objects []string) bool {
	types := map[string]bool{}
	for _, object := range objects {
		types[gjson.Get(object, gjson.Escape("@type")).Raw] = true
	}
	return len(types) > 1 && 2*len(types) > len(objects)
}

// isWords reports whether a text is one that a person wrote, and not a code such as "ad-slot-3" or an address.
func isWords(text string) bool {
	isCode := !strings.Contains(text, " ") && strings.ContainsAny(text, "0123456789_/")
	return strings.ContainsFunc(text, unicode.IsLetter) && !isCode
}
