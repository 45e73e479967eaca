package notify

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/pagedrain/pagedrain/internal/net/receiver"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// A format is the message that a kind of receiver expects.
type format struct {
	maxLength    int  // of the text, in UTF-16 units
	countsBytes  bool // maxLength is in bytes of UTF-8
	maxPerSecond int  // the service's rate limit
	escape       func(string) string
	body         func(Alert) any // only a webhook has one
}

// formats has those of webhooks by the name that a profile gives them, and the others by their service.
var formats = map[string]format{
	"json": {maxLength: 4000, maxPerSecond: 50, escape: defuseMentions, body: func(a Alert) any { return a }},
	// Slack advises 4,000 characters at most, and takes one message a second.
	"slack": {maxLength: 4000, maxPerSecond: 1, escape: escapeSlack, body: func(a Alert) any {
		return map[string]any{"text": a.Text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
	}},
	// Discord refuses more than 2,000 characters.
	"discord": {maxLength: 2000, maxPerSecond: 1, escape: escapeMarkdown, body: func(a Alert) any {
		const suppressEmbeds = 1 << 2
		return map[string]any{"content": a.Text, "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds}
	}},
	// A mail has room for all that a text ever lists.
	string(receiver.Mail): {maxLength: 50_000, maxPerSecond: 1, escape: asItIs},
	// Telegram refuses more than 4,096 characters, and takes one message a second for a chat.
	string(receiver.Telegram): {maxLength: 4000, maxPerSecond: 1, escape: defuseMentions},
	// ntfy turns more than 4,096 bytes into an attachment.
	string(receiver.Ntfy): {maxLength: 4000, countsBytes: true, maxPerSecond: 1, escape: asItIs},
	// Teams refuses more than 28 KB, and a character may take six bytes in JSON.
	string(receiver.Teams): {maxLength: 3500, maxPerSecond: 1, escape: escapeTeams},
}

var (
	// These match the path as well as the host, so that a proxy in front of the service gets the same format.
	slackAddress   = regexp.MustCompile(`^hooks\.slack(-gov)?\.com/|/services/T\w*/B\w*/|/api(/v\d+)?/webhooks/\d+/[^/]+/slack$`)
	discordAddress = regexp.MustCompile(`^([^/]+\.)?discord(app)?\.com/|/api(/v\d+)?/webhooks/\d+/[^/]+/?$`)
)

func formatOf(hook profile.Webhook, service receiver.Service) format {
	if service != receiver.Webhook {
		return formats[string(service)]
	}
	to, _ := url.Parse(hook.URL) // validated when the profile was loaded
	switch hostAndPath := strings.ToLower(to.Hostname()) + to.Path; {
	case hook.Format != "":
		return formats[hook.Format]
	case slackAddress.MatchString(hostAndPath):
		return formats["slack"]
	case discordAddress.MatchString(hostAndPath):
		return formats["discord"]
	}
	return formats["json"]
}

func (f format) message(a Alert, id string) (m receiver.Message, err error) {
	a.Text = f.fittingText(a)
	m = receiver.Message{ID: id, Subject: a.subject(), Text: a.Text}
	if f.body != nil {
		m.JSON, err = json.Marshal(f.body(a))
	}
	return m, err
}

// fittingText lists as many records as fit. If the text is too long even with none, its last lines go.
func (f format) fittingText(a Alert) string {
	text := f.escape(a.text(maxRecordsInText))
	for shown := maxRecordsInText - 1; shown >= 0 && !f.fits(text); shown-- {
		text = f.escape(a.text(shown))
	}
	for !f.fits(text) {
		text = text[:max(0, strings.LastIndexByte(text, '\n'))] // the limits in text.go make any one line fit
	}
	return text
}

func (f format) fits(text string) bool {
	if f.countsBytes {
		return len(text) <= f.maxLength
	}
	return len(utf16.Encode([]rune(text))) <= f.maxLength
}

// asItIs is for a receiver that shows plain text, and knows no mentions.
func asItIs(text string) string { return text }

// defuseMentions inserts a zero-width space into anything that a chat could read as a mention, such as @everyone.
var defuseMentions = strings.NewReplacer("@", "@\u200b", "<!", "<\u200b!", "<#", "<\u200b#").Replace

var escapeEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

func escapeSlack(text string) string { return escapeEntities(defuseMentions(text)) }

// escapeTeams also defuses <at>, which is a mention there, and a card's functions, such as {{DATE(…)}}.
var escapeTeams = strings.NewReplacer("@", "@\u200b", "<", "<\u200b", "{", "{\u200b").Replace

// urlOrMarkup matches a plain URL, which escaping would break, or a single Markdown character.
var urlOrMarkup = regexp.MustCompile("https?://[\\w./%?=&#:+,;@-]*|[\\\\*_~`|\\[\\]<]")

func escapeMarkdown(text string) string {
	return urlOrMarkup.ReplaceAllStringFunc(defuseMentions(text), func(found string) string {
		if isURL := len(found) > 1; isURL {
			return found
		}
		return `\` + found
	})
}
