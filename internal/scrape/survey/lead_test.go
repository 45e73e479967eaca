package survey_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

const byline = `<footer class=info><p class=date>3 May 2024</p><p class=author>Writer %[1]d</p></footer>`

// blogPage has six posts from a number on, and above them the post with the number lead, unless that is 0.
func blogPage(t *testing.T, lead, from int) *survey.Page {
	t.Helper()
	var markup strings.Builder
	if lead > 0 {
		fmt.Fprintf(&markup, `<aside id=top><h1><a href="/post-%[1]d.html">The post %[1]d</a></h1>`+byline+`</aside>`, lead)
	}
	markup.WriteString("<ol>")
	for i := from; i < from+6; i++ {
		fmt.Fprintf(&markup, `<li><article><h2><a href="/post-%[1]d.html">The post %[1]d</a></h2>`+byline+`</article>`, i)
	}
	page, err := survey.NewPage("https://blog.test/", markup.String())
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestNextPageTellsWhetherLeadIsRecord(t *testing.T) {
	for name, test := range map[string]struct {
		next            *survey.Page
		records, doubts int
	}{
		"only on the first page": {blogPage(t, 0, 8), 7, 0},
		"on every page":          {blogPage(t, 1, 8), 6, 0},
		"no next page":           {nil, 6, 1},
	} {
		snapshot := &survey.Snapshot{Served: blogPage(t, 1, 2), NextPage: test.next}
		choice, err := survey.Choose(survey.Propose(snapshot, survey.Wanted{}), survey.Wanted{})
		if err != nil {
			t.Fatal(err)
		}
		// A later run finds another post in the lead's place.
		later, err := choice.Reading().Open(blogPage(t, 20, 21).Response)
		if err != nil || len(later.Records) != test.records || len(choice.Doubts) != test.doubts {
			t.Fatalf("%s: got %v with doubts %v (%v)", name, later, choice.Doubts, err)
		}
		if first, second := later.Records[0], later.Records[1]; test.records == 7 && strings.ReplaceAll(first, " 20\"", " 21\"") != strings.ReplaceAll(second, "post-21", "post-20") {
			t.Errorf("%s: the lead %s has other fields than the card %s", name, first, second)
		}
	}
}
