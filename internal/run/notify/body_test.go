package notify

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
	"github.com/pagedrain/pagedrain/internal/value"
)

func TestTheBodyFollowsFromTheAddress(t *testing.T) {
	const slack = `{"mrkdwn":false,"text":"shop: 1 new record\n• *Tea* \u0026amp; [me](x) https://shop.example/%40a_b","unfurl_links":false,"unfurl_media":false}`
	const discord = `{"allowed_mentions":{"parse":[]},"content":"shop: 1 new record\n• \\*Tea\\* \u0026 \\[me\\](x) https://shop.example/%40a_b","flags":4}`
	alert := Alert{Site: "shop", Events: []string{"new"}, New: Findings{1, []Finding{{Label: "*Tea* & [me](x)", Link: "https://shop.example/@a_b"}}}}
	for address, want := range map[string]string{
		"https://hooks.slack.com/services/T1/B1/x": slack, "https://discord.com/api/webhooks/1/x/slack": slack,
		"https://discord.com/api/webhooks/1/x?wait=true": discord, "https://ptb.discordapp.com/api/v10/webhooks/1/x": discord,
		"https://example.com/hooks.slack.com/": `{"site":"shop","events":["new"],"text":`,
	} {
		if m, err := destinationsOf(profile.Webhook{URL: address})[0].format.message(alert, ""); err != nil || !strings.HasPrefix(string(m.JSON), want) {
			t.Errorf("%s gets %s (%v)", address, m.JSON, err)
		}
	}
}

func TestNoTextMentionsAnyoneOrIsTooLong(t *testing.T) {
	piece := rapid.SampledFrom([]string{"@everyone", "@here", "@channel", "<!channel>", "<@U1>", "<@&1>", "<#C1>", "@", "/", "<", "&", "_", "😀", "\n", "https://a.example/"})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "pieces"), ""), rapid.SampledFrom([]int{1, 400}).Draw(t, "times"))
	})
	property.Check(t, 100, func(t *rapid.T) {
		findings := Findings{Count: 5000}
		for range rapid.IntRange(1, 12).Draw(t, "records") {
			findings.Records = append(findings.Records, Finding{Label: text.Draw(t, "label"), Link: text.Draw(t, "link")})
		}
		alert := Alert{Site: text.Draw(t, "site"), Events: []string{"broken", "new", "changed"}, Reason: text.Draw(t, "reason"), Hint: text.Draw(t, "hint"), New: findings, Changed: findings}
		alert.Events, alert.Gone, alert.Below, alert.Above = append(alert.Events, "gone", "below", "above"), findings, findings, findings
		for name, format := range formats {
			said := format.fittingText(alert)
			if length := len(utf16.Encode([]rune(said))); length == 0 || length > format.maxLength || name == "ntfy" && len(said) > 4096 {
				t.Fatalf("%s gets a text of %d", name, length)
			}
			if knowsNoMentions := name == "mail" || name == "ntfy"; knowsNoMentions {
				continue
			}
			for _, mention := range []string{"@everyone", "@here", "@channel", "<!", "<@U", "<@&", "<#"} {
				if strings.Contains(said, mention) {
					t.Fatalf("%s gets %s in %q", name, mention, said)
				}
			}
		}
	})
}

func TestLongValuesAreLeftOutOfAnAlert(t *testing.T) {
	long := `"https://shop.example/` + strings.Repeat("x", 1<<20) + `"`
	alert := Alert{Site: "shop", Events: []string{"changed"}}
	for range maxFindings + 1 {
		alert.Changed.add(dataset.Event{Key: "7", Fields: `{"link":` + long + `}`, Field: "link", Old: `"none"`, New: long}, "")
	}
	m, err := formats["json"].message(alert, "")
	body := m.JSON
	if err != nil || len(body) > 4000 || gjson.GetBytes(body, "changed.count").Int() != 21 || !strings.Contains(string(body), "7: link none → …") {
		t.Errorf("the body has %d bytes: %.500s (%v)", len(body), body, err)
	}
}

func TestWhenAFieldFires(t *testing.T) {
	for _, c := range []struct {
		trigger, old, fresh string
		fires               bool
	}{
		{"drop: 5%", "19.80", "18.81", true}, {"drop: 5%", "19.80", "18.82", false}, {"drop: 5%", "10", "20", false},
		{"drop: 5%", "10", "null", false}, {"drop: 5%", `"£1,200.00"`, `"£999.00"`, true}, {"drop: 0%", `"£5"`, `"£5.00"`, false},
		{"rise: 150%", "10", "25", true}, {"rise: 10%", "0", "1", true}, {"rise: 10%", "-10", "-9.5", false}, {"rise: 1%", "1", "1e999999999", false},
		{"", `"in stock"`, `"sold out"`, true},
	} {
		site, err := profile.Parse("p", []byte("url: https://shop.example\nnotify: [{url: 'https://hook.example', when: [{field: price, "+c.trigger+"}]}]"))
		if err != nil {
			t.Fatal(err)
		}
		if fires(site.Notify[0].When[0], dataset.Event{Field: "price", Old: c.old, New: c.fresh}, value.Locale{}) != c.fires {
			t.Errorf("%+v is wrong", c)
		}
	}
}
