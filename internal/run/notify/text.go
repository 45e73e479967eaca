package notify

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// These limits keep a message readable, and within every format's maxLength.
const (
	maxRecordsInText = 10
	maxLabelLength   = 80
	maxLinkLength    = 200
	maxReasonLength  = 350
	maxHintLength    = 200
)

// text returns the alert as a message, which lists at most shown records of each kind.
func (a Alert) text(shown int) string {
	site := shortLine(a.Site, maxLabelLength)
	var lines []string
	list := func(heading string, findings Findings) {
		lines = append(lines, site+": "+heading)
		for _, finding := range findings.Records[:min(shown, len(findings.Records))] {
			lines = append(lines, "• "+finding.text())
		}
		if left := findings.Count - min(shown, len(findings.Records)); left > 0 && shown > 0 {
			lines = append(lines, "… and "+term.Number(left)+" more")
		}
	}
	for _, event := range a.Events {
		switch profile.Event(event) {
		case profile.Broken:
			lines = append(lines, fmt.Sprintf("%s: run %d, %s: %s", site, a.Run, cmp.Or(a.Verdict, "published"), shortLine(a.Reason, maxReasonLength)))
			if a.Hint != "" {
				lines = append(lines, "hint: "+shortLine(a.Hint, maxHintLength))
			}
		case profile.Missed:
			lines = append(lines, fmt.Sprintf("%s: missed the run that was due at %s: %s", site, a.Due.Format("2006-01-02 15:04 -07:00"), a.Reason))
		case profile.NewRecords:
			list(term.Count(a.New.Count, "new record"), a.New)
		case testEvent:
			lines = append(lines, site+": this is a test alert from pagedrain. Nothing has happened to the site; its alerts will arrive here.")
		default:
			list(term.Count(a.Changed.Count, "change"), a.Changed)
		}
	}
	return strings.Join(lines, "\n")
}

func (f Finding) text() string {
	text := shortLine(f.Label, maxLabelLength)
	if f.Field != "" {
		shown := func(raw []byte) string {
			if raw == nil { // it was too long to keep
				return "…"
			}
			return shortLine(jsonpath.Text(gjson.ParseBytes(raw)), maxLabelLength)
		}
		text += fmt.Sprintf(": %s %s → %s", shortLine(f.Field, maxLabelLength), shown(f.Old), shown(f.New))
	}
	if f.Link != "" && len(f.Link) <= maxLinkLength {
		text += " " + strings.ReplaceAll(term.Clean(f.Link), "@", "%40")
	}
	return text
}

// shortLine truncates scraped text and makes it one printable line.
func shortLine(text string, maxRunes int) string { return term.Clean(value.Shorten(text, maxRunes)) }
