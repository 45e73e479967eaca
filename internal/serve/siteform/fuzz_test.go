package siteform

import (
	"net/url"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// FuzzPostedForm holds that whatever is posted leaves a valid profile, which has no variable's value and names no new variable.
func FuzzPostedForm(f *testing.F) {
	title := Column{Key: "title"}
	f.Add(url.Values{"column": {title.Hidden()}, title.Control(): {"a: ${b}"}, title.Control() + "-type": {"int"}}.Encode())
	f.Add(`column={"Key":"new","Added":{"CSS":"p"}}&column={"Key":"note","Dropped":true}&details=on&follow=link`)
	f.Add("repeat=weekly&weekday=3&at=07:30&timezone=UTC&cron=@daily&minutes=5&hours=2&day=28")
	f.Add("alert=1+1&alert=3+0&alert-3=https://hooks.example/3&alert-3-event=new&alert-3-watch-0=price&alert-3-watch-0-change=drop&alert-3-watch-0-percent=5")
	f.Fuzz(func(t *testing.T, posted string) {
		values, _ := url.ParseQuery(posted)
		form, err := Decode(values)
		if err != nil || strings.Contains(posted, "secret") {
			return
		}
		editor, original := open(t, teas)
		form.Merge(original, original)
		apply(t, form, editor)
		text := editor.Text()
		if _, err := profile.Parse("teas.yaml", []byte(text)); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		variables := strings.Count(text, "${") - strings.Count(text, "$${")
		if variables > 1 || strings.Contains(text, "secret") || !strings.HasPrefix(text, "# Teas\nurl: https://shop.example/teas\n") {
			t.Errorf("got\n%s", text)
		}
	})
}
