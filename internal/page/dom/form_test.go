package dom_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

func TestAFormIsPostedAsABrowserWould(t *testing.T) {
	page, err := dom.Parse(`<form><input type=hidden name=s value="a+/="><input name=q value="чай"><input name=off disabled>
		<input type=checkbox name=c checked><input type=checkbox name=d><select name=o><option>a b<option>c</select>
		<select name=m multiple><option selected value=1><option value=2><option selected value=3></select>
		<textarea name=t>x</textarea><input type=submit name=go><button name=b></button></form>`, "https://shop.test/")
	if err != nil {
		t.Fatal(err)
	}
	fields := dom.Overlay(dom.Fields(page.Root()), []dom.Field{{Name: "t", Value: "y"}})
	if got, want := dom.EncodeForm(fields, "windows-1251"), "s=a%2B%2F%3D&q=%F7%E0%E9&c=on&o=a+b&m=1&m=3&t=y"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
