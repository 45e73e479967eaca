package notify

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// A format is the body that a kind of webhook expects.
type format struct {
	maxLength    int // of the text, in UTF-16 units
	maxPerSecond int // the service's rate limit
	escape       func(string) string
	body         func(Alert) any
}

var formats = map[string]format{
	"json": {maxLength: 4000, maxPerSecond: 50, escape: func(text string) string { return text }, body: func(a Alert) any { return a }},
	// Slack advises 4,000 characters at most, and takes one message a second.
	"slack": {maxLength: 4000, maxPerSecond: 1, escape: escapeSlack, body: func(a Alert) any {
		return map[string]any{"text": a.Text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
	}},
	// Discord refuses more than 2,000 characters.
	"discord": {maxLength: 2000, maxPerSecond: 1, escape: escapeMarkdown, body: func(a Alert) any {
		const suppressEmbeds = 1 << 2
		return map[string]any{"content": a.Text, "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds}
	}},
}

var (
	// These match the path as well as the host, so that a proxy in front of the service gets the same format.
	slackAddress   = regexp.MustCompile(`^hooks\.slack(-gov)?\.com/|/services/T\w*/B\w*/|/api(/v\d+)?/webhooks/\d+/[^/]+/slack$`)
	discordAddress = regexp.MustCompile(`^([^/]+\.)?discord(app)?\.com/|/api(/v\d+)?/webhooks/\d+/[^/]+/?$`)
)

func formatOf(hook profile.Webhook) format {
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

func (f format) encode(a Alert) ([]byte, error) {
	// Show as many records as fit. Without records, the text is short enough for every format.
	for shown := maxRecordsInText; ; shown-- {
		a.Text = f.escape(defuseMentions(a.text(shown)))
		if len(utf16.Encode([]rune(a.Text))) <= f.maxLength || shown == 0 {
			return json.Marshal(f.body(a))
		}
	}
}

// defuseMentions inserts a zero-width space into anything that a chat could read as a mention, such as @everyone.
var defuseMentions = strings.NewReplacer("@", "@\u200b", "<!", "<\u200b!", "<#", "<\u200b#").Replace

var escapeSlack = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// urlOrMarkup matches a plain URL, which escaping would break, or a single Markdown character.
var urlOrMarkup = regexp.MustCompile("https?://[\\w./%?=&#:+,;@-]*|[\\\\*_~`|\\[\\]<]")

func escapeMarkdown(text string) string {
	return urlOrMarkup.ReplaceAllStringFunc(text, func(found string) string {
		if isURL := len(found) > 1; isURL {
			return found
		}
		return `\` + found
	})
}
