package secret_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

func TestIs(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"X-CSRF-Token", "abcdef", true}, {"api_key", "abcdef", true}, {"k", "9f8a7b6c5d4e3f2a1b0c", true},
		{"token", "1", false}, {"author", "Jane Austen", false}, {"sha256Hash", "9f8a7b6c5d4e3f2a1b0c", false},
		{"q", "summer-sale-2024-hats", false}, {"since", "2024-01-02T03:04:05Z", false},
	} {
		if got := secret.Is(c.name, c.value); got != c.want {
			t.Errorf("%s=%s: got %t", c.name, c.value, got)
		}
	}
}

func TestScrub(t *testing.T) {
	var scrubber secret.Scrubber
	scrubber.LearnFrom(message.Request{
		URL:     "https://shop.test/api?cursor=9f8a7b6c5d4e3f2a1b0c&sig=ab%2Fcd%2Bef",
		Headers: map[string]string{"Cookie": `lang=en; sid=s3cr3tvalue; q="quotedvalue"`, "Authorization": "Basic dXNlcjpwdw=="},
	})
	for text, want := range map[string]string{
		"en s3cr3tvalue dXNlcjpwdw== quotedvalue":    "en REDACTED REDACTED REDACTED",
		`ab/cd+ef ab%2Fcd%2Bef ab\/cd+ef`:            "REDACTED REDACTED REDACTED",
		"cursor=9f8a7b6c5d4e3f2a1b0c":                "cursor=9f8a7b6c5d4e3f2a1b0c",
		`{"csrfToken": "never-seen", "id": 1234567}`: `{"csrfToken": "REDACTED", "id": 1234567}`,
		"Authorization: Bearer never.seen":           "Authorization: Bearer REDACTED",
		`<meta content='x y' name=csrf-token>`:       `<meta content="REDACTED" name=csrf-token>`,
		`<input type=hidden name=state value=abc>`:   `<input type=hidden name=state value="REDACTED">`,
	} {
		if got := scrubber.Scrub(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestScrubLeavesNoPartOfSecretsThatOverlap(t *testing.T) {
	var scrubber secret.Scrubber
	for _, value := range []string{"abcdef", "abcdefgh", "efghijkl"} {
		scrubber.LearnWhole(value)
	}
	if got := scrubber.Scrub("abcde abcdefgh abcdefghijkl abcdefabcdef"); got != "abcde REDACTED REDACTED REDACTEDREDACTED" {
		t.Error(got)
	}
}
