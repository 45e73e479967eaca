package notify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A format is the body that a kind of webhook expects.
type format struct {
	longest int // the text, in UTF-16 units
	burst   int // alerts a second
	escape  func(string) string
	body    func(Alert) any
}

var formats = map[string]format{
	"json": {4000, 50, func(text string) string { return text }, func(a Alert) any { return a }},
	// Slack advises 4,000 characters at most, and takes one message a second.
	"slack": {4000, 1, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace, func(a Alert) any {
		return map[string]any{"text": a.Text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
	}},
	// Discord refuses more than 2,000 characters.
	"discord": {2000, 1, escapeMarkdown, func(a Alert) any {
		const suppressEmbeds = 1 << 2
		return map[string]any{"content": a.Text, "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds}
	}},
}

var (
	// By the path too, so that a relay in front of either is served alike.
	slackAddress   = regexp.MustCompile(`^hooks\.slack(-gov)?\.com/|/services/T\w*/B\w*/|/api(/v\d+)?/webhooks/\d+/[^/]+/slack$`)
	discordAddress = regexp.MustCompile(`^([^/]+\.)?discord(app)?\.com/|/api(/v\d+)?/webhooks/\d+/[^/]+/?$`)
)

func formatOf(hook profile.Webhook) format {
	to, _ := url.Parse(hook.URL) // it has been checked
	switch place := strings.ToLower(to.Hostname()) + to.Path; {
	case hook.Format != "":
		return formats[hook.Format]
	case slackAddress.MatchString(place):
		return formats["slack"]
	case discordAddress.MatchString(place):
		return formats["discord"]
	}
	return formats["json"]
}

func (f format) encode(a Alert) ([]byte, error) {
	// As many records as fit. With none, the lines are short enough for any format.
	for shown := 10; ; shown-- {
		a.Text = f.escape(unmentioned(a.words(shown)))
		if len(utf16.Encode([]rune(a.Text))) <= f.longest || shown == 0 {
			return json.Marshal(f.body(a))
		}
	}
}

const longestLabel = 80

// words says what an alert is about, with up to so many records of each kind.
func (a Alert) words(shown int) string {
	site := cut(a.Site, longestLabel)
	var lines []string
	list := func(heading string, findings Findings) {
		lines = append(lines, site+": "+heading)
		for _, finding := range findings.Records[:min(shown, len(findings.Records))] {
			lines = append(lines, "• "+finding.words())
		}
		if left := findings.Count - min(shown, len(findings.Records)); left > 0 && shown > 0 {
			lines = append(lines, "… and "+term.Number(left)+" more")
		}
	}
	for _, event := range a.Events {
		switch profile.Event(event) {
		case profile.Broken:
			lines = append(lines, fmt.Sprintf("%s: run %d, %s: %s", site, a.Run, cmp.Or(a.Verdict, "published"), cut(a.Reason, 350)))
			if a.Hint != "" {
				lines = append(lines, "hint: "+cut(a.Hint, 200))
			}
		case profile.Missed:
			lines = append(lines, fmt.Sprintf("%s: missed the run that was due at %s: %s", site, a.Due.Format("2006-01-02 15:04 -07:00"), a.Reason))
		case profile.NewRecords:
			list(term.Count(a.New.Count, "new record"), a.New)
		default:
			list(term.Count(a.Changed.Count, "change"), a.Changed)
		}
	}
	return strings.Join(lines, "\n")
}

func (f Finding) words() string {
	const longestLink = 200
	text := cut(f.Label, longestLabel)
	if f.Field != "" {
		shown := func(raw []byte) string {
			if raw == nil { // it was too long to keep
				return "…"
			}
			return cut(jsonpath.Text(gjson.ParseBytes(raw)), longestLabel)
		}
		text += fmt.Sprintf(": %s %s → %s", cut(f.Field, longestLabel), shown(f.Old), shown(f.New))
	}
	if f.Link != "" && len(f.Link) <= longestLink {
		text += " " + strings.ReplaceAll(term.Clean(f.Link), "@", "%40")
	}
	return text
}

// cut makes a site's text one short line.
func cut(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest-1]) + "…"
	}
	return term.Clean(text)
}

// unmentioned breaks all that a chat could take for a mention, with a space of no width.
var unmentioned = strings.NewReplacer("@", "@\u200b", "<!", "<\u200b!", "<#", "<\u200b#").Replace

// Escapes would break an address, so a plain one is left as it is.
var markdown = regexp.MustCompile("https?://[\\w./%?=&#:+,;@-]*|[\\\\*_~`|\\[\\]<]")

func escapeMarkdown(text string) string {
	return markdown.ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 {
			return found
		}
		return `\` + found
	})
}
