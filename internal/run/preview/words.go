package preview

import (
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// Progress says what a look is doing, in words for someone who has never written a profile.
type Progress struct {
	Text string
	// Passing is set for a wait within a step. It holds only until the next progress.
	Passing bool
}

var activityTexts = map[visit.Activity]string{
	visit.Asking:         "Waiting for the site to answer",
	visit.AwaitingChrome: "Waiting for Chrome",
	visit.Watching:       "Waiting for the page to draw itself",
	visit.Moving:         "Scrolling, to see how the list goes on",
}

func reportActivities(v *visit.Visit, progress func(Progress)) {
	v.OnActivity = func(activity visit.Activity) { progress(Progress{Text: activityTexts[activity], Passing: true}) }
}

func foundText(inspection discover.Inspection) string {
	if inspection.Total > 0 {
		return "Found a list of " + term.Count(inspection.Total, "record")
	}
	return "Found a list"
}

const readInBrowser = "Read in a browser"

func howText(plan source.Plan) string {
	switch {
	case plan.Direct:
		return "Read from the data that the address answers with"
	case plan.Mode == source.API:
		return "Read from the site's own API"
	case plan.Mode == source.HTTP:
		return "Read from the page's HTML"
	}
	return readInBrowser
}

// doubtText returns a doubt without its cure, which is for the command line, and with the lists called by their numbers.
func doubtText(d doubt.Doubt, lists survey.Survey) string {
	text := d.Text
	for _, list := range lists {
		text = strings.Replace(text, list.String(), fmt.Sprintf("list %d (%s)", list.Number, term.Count(list.Count, "record")), 1)
	}
	if cure := strings.LastIndex(text, "; "); cure > 0 {
		text = text[:cure]
	}
	return term.Sentence(text)
}

func draftDoubts(d Draft, isStored bool) (doubts []string) {
	if len(d.Inexact) > 0 {
		doubts = append(doubts, "These columns may be read wrongly on some records: "+strings.Join(d.Inexact, ", ")+".")
	}
	switch omitted := strings.Join(d.Omitted, ", "); {
	case omitted == "":
	case isStored:
		doubts = append(doubts, "The site has columns that cannot be listed here, and that it will lose if you save: "+omitted+".")
	default:
		doubts = append(doubts, "These values were found, but could not be made into columns: "+omitted+".")
	}
	return doubts
}
