package record

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Label returns what a person would call a record: its title or name, else its first text with a letter, else its key.
func Label(key, fields string) string {
	var title, text string
	gjson.Parse(fields).ForEach(func(name, value gjson.Result) bool {
		if slices.Contains([]string{"title", "name", "headline"}, strings.ToLower(name.Str)) && value.Str != "" {
			title = value.Str
		} else if text == "" && !strings.HasPrefix(name.Str, "_") && strings.ContainsFunc(value.Str, unicode.IsLetter) && !IsLink(value.Str) {
			text = value.Str
		}
		return title == ""
	})
	return cmp.Or(title, text, key)
}

// Link returns the address of a record's own page, as far as its fields' names tell, or "".
func Link(fields string) (link string) {
	gjson.Parse(fields).ForEach(func(name, value gjson.Result) bool {
		if slices.Contains([]string{"link", "url", "href", "permalink"}, strings.ToLower(name.Str)) && IsLink(value.Str) {
			link = value.Str
		}
		return link == ""
	})
	return link
}

// IsLink reports whether a text is an HTTP(S) address and nothing else.
func IsLink(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" && !strings.ContainsFunc(text, unicode.IsSpace)
}
