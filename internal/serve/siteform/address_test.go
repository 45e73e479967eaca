package siteform

import (
	"net/url"
	"strings"
	"testing"
)

func TestAGuideWritesTheAddress(t *testing.T) {
	const mail = "service=mail&to=a@b.example, c%2Bd@b.example&from= me@b.example &mail-server="
	for answers, want := range map[string]string{
		mail + "smtp.example&password=a /$%7Bb}#": "smtp://me%40b.example:a%20%2F$%7Bb%7D%23@smtp.example:587/?from=me@b.example&to=a@b.example,c%2Bd@b.example",
		mail + "smtp.example:25":                  "smtp://smtp.example:25/?from=me@b.example&to=a@b.example,c%2Bd@b.example",
		mail:                                      "fill in “Mail server”",
		mail + "my server":                        "the server's name or address cannot be read; check it for spaces and missing parts",
		"service=telegram&bot=1:abc&chat=@teas":   "telegram://1:abc@telegram?chats=@teas",
		"service=telegram&bot=1:abc&chat=teas":    "a chat is a number, or a channel's name with @ before it",
		"service=ntfy&topic=teas":                 "ntfy://ntfy.sh/teas",
		"service=ntfy&topic=teas&ntfy-server=http://h:8/&token=tk": "ntfy://:tk@h:8/teas?scheme=http",
		"service=teams&workflow=<https://flow.example/a>":          "teams+https://flow.example/a",
		"service=teams&workflow=https://flow.example/$%7BA}":       "a variable cannot be named here; paste the address itself, or name the variable in the profile's file",
	} {
		values, _ := url.ParseQuery("alert-1-" + strings.ReplaceAll(answers, "&", "&alert-1-"))
		alert, _ := decodeAlert("1 0", values)
		got, err := alert.tidyAddress()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gives\n%s, want\n%s", answers, got, want)
		}
	}
}

func TestABoundIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{"100": "100", " 19,99 ": "19.99", "£1,200": "1200", "0.125": "0.125", "-5": "-5"} {
		if bound, err := parseBound(typed); err != nil || bound.String() != want {
			t.Errorf("%q is read as %v (%v)", typed, bound, err)
		}
	}
}
