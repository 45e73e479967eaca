package notify

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// These limits keep a message readable, and each of its lines within every format's maxLength.
const (
	maxRecordsInText = 10
	maxLabelLength   = 80
	maxLinkLength    = 200
	maxReasonLength  = 350
	maxHintLength    = 200
)

// subject sums the alert up in one line, which has none of the site's text.
func (a Alert) subject() string {
	var headings []string
	for _, event := range a.Events {
		headings = append(headings, a.heading(profile.Event(event)))
	}
	return shortLine(a.Site, maxLabelLength) + ": " + strings.Join(headings, ", ")
}

func (a Alert) heading(event profile.Event) string {
	count := a.findingsOf(event).Count
	switch event {
	case profile.NewRecords:
		return term.Count(count, "new record")
	case changedEvent:
		return term.Count(count, "change")
	case profile.Gone:
		return term.Count(count, "record") + " gone"
	case belowEvent, aboveEvent:
		return fmt.Sprintf("%s %s your limit", term.Count(count, "record"), event)
	case profile.Doubt:
		return term.Count(len(a.Doubts), "doubt")
	case profile.Missed:
		return "missed a run"
	case testEvent:
		return "a test alert"
	}
	return string(event)
}

// text returns the alert as a message, which lists at most shown records of each kind.
func (a Alert) text(shown int) string {
	var paragraphs []string
	for _, event := range a.Events {
		paragraphs = append(paragraphs, shortLine(a.Site, maxLabelLength)+": "+strings.Join(a.lines(profile.Event(event), shown), "\n"))
	}
	return strings.Join(paragraphs, "\n")
}

func (a Alert) lines(event profile.Event, shown int) []string {
	switch event {
	case profile.Broken:
		lines := []string{fmt.Sprintf("run %d, %s: %s", a.Run, cmp.Or(a.Verdict, "published"), shortLine(a.Reason, maxReasonLength))}
		if a.Hint != "" {
			lines = append(lines, "hint: "+shortLine(a.Hint, maxHintLength))
		}
		return lines
	case profile.Recovered:
		return []string{fmt.Sprintf("recovered with run %d", a.Run)}
	case profile.Missed:
		return []string{fmt.Sprintf("missed the run that was due at %s: %s", a.Due.Format("2006-01-02 15:04 -07:00"), a.Reason)}
	case testEvent:
		return []string{"this is a test alert from pagedrain. Nothing has happened to the site; its alerts will arrive here."}
	case profile.Doubt:
		return listLines(a.heading(event), a.Doubts, len(a.Doubts), shown, func(d doubt.Doubt) string { return shortLine(d.Text, maxReasonLength) })
	}
	findings := a.findingsOf(event)
	return listLines(a.heading(event), findings.Records, findings.Count, shown, Finding.text)
}

// listLines returns a heading and the first few of count items.
func listLines[T any](heading string, items []T, count, shown int, text func(T) string) []string {
	lines := []string{heading}
	items = items[:min(shown, len(items))]
	for _, item := range items {
		lines = append(lines, "• "+text(item))
	}
	if left := count - len(items); left > 0 && shown > 0 {
		lines = append(lines, "… and "+term.Number(left)+" more")
	}
	return lines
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
		values := shown(f.Old) + " → " + shown(f.New)
		if wasPastAtOnce := f.Bound != "" && f.Old == nil; wasPastAtOnce {
			values = shown(f.New)
		}
		text += ": " + shortLine(f.Field, maxLabelLength) + " " + values
	}
	if f.Bound != "" {
		text += " (limit " + f.Bound.String() + ")"
	}
	if f.Link != "" && len(f.Link) <= maxLinkLength {
		text += " " + strings.ReplaceAll(term.Clean(f.Link), "@", "%40")
	}
	return text
}

// shortLine truncates scraped text and makes it one printable line.
func shortLine(text string, maxRunes int) string { return term.Clean(value.Shorten(text, maxRunes)) }
