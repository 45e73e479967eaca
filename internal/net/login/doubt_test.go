package login

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/browser"
)

func TestACookieExtensionsExport(t *testing.T) {
	got, err := parseJSON([]byte(`[
		{"domain": ".shop.test", "expirationDate": 2000000000.5, "hostOnly": false, "httpOnly": true, "name": "sid", "path": "/",
			"sameSite": "no_restriction", "secure": true, "session": false, "storeId": "0", "value": "a", "id": 1},
		{"domain": "shop.test", "hostOnly": true, "name": "b", "sameSite": null, "expiry": 2000000000000, "storeId": null, "value": "c"},
		{"domain": "shop.test", "hostOnly": false, "name": "d", "sameSite": "unspecified", "value": "e"}]`))
	want := []browser.Cookie{
		{Name: "sid", Value: "a", Domain: ".shop.test", Path: "/", Expires: 2000000000.5, HTTPOnly: true, Secure: true, SameSite: "None"},
		{Name: "b", Value: "c", Domain: "shop.test", Path: "/", Expires: 2e9},
		{Name: "d", Value: "e", Domain: ".shop.test", Path: "/"},
	}
	if err != nil || !slices.Equal(got.Cookies, want) {
		t.Errorf("got %v (%v), want %v", got.Cookies, err, want)
	}
}

func TestWhatOfALoginCannotApply(t *testing.T) {
	const past, future, page = 1e9, 3e9, "https://www.shop.test/list"
	cookie := func(name, domain string, expires float64) browser.Cookie {
		return browser.Cookie{Name: name, Domain: domain, Expires: expires}
	}
	cookies := func(all ...browser.Cookie) browser.Storage { return browser.Storage{Cookies: all} }
	sid, ofAPI := cookie("sid", ".shop.test", future), cookie("sid", "api.test", -1)
	inStorage := browser.Storage{Origins: []browser.Origin{{Origin: "https://www.shop.test"}}}
	for name, c := range map[string]struct {
		login browser.Storage
		use   Use
		want  string
	}{
		"good":                 {cookies(sid), Use{Page: page}, ""},
		"short-lived cookies":  {cookies(sid, cookie("_hjSession", ".shop.test", past), cookie("banner", ".shop.test", past)), Use{Page: page}, ""},
		"another site's lapse": {cookies(sid, cookie("sid", "news.test", past)), Use{Page: page}, ""},
		"all expired":          {cookies(cookie("x", ".shop.test", past)), Use{Page: page}, "cookie x expired on 2001-09-09"},
		"session expired":      {cookies(cookie("_ga", ".shop.test", future), cookie("sid", ".shop.test", past)), Use{Page: page}, "cookie sid expired"},
		"foreign":              {cookies(ofAPI), Use{Page: page}, "nothing for https://www.shop.test, only for api.test"},
		"parent host only":     {cookies(cookie("sid", "shop.test", -1)), Use{Page: page}, "only for shop.test"},
		"for the API":          {cookies(ofAPI), Use{Page: page, API: "https://api.test/items"}, ""},
		"API without HTTPS":    {cookies(ofAPI), Use{Page: "http://shop.test", API: "http://api.test/items"}, "holds the login's cookies back"},
		"a whole browser": {cookies(sid, ofAPI, cookie("a", "a.test", -1), cookie("b", "b.test", -1), cookie("c", "c.test", -1)),
			Use{Page: page, API: "https://api.test/items"}, "holds the login's cookies back"},
		"storage":            {inStorage, Use{Page: page}, ""},
		"storage in http":    {inStorage, Use{Page: page, NoBrowser: true}, "mode http"},
		"international name": {cookies(cookie("sid", ".xn--bcher-kva.test", -1)), Use{Page: "https://www.Bücher.test/"}, ""},
	} {
		c.use.Time = time.Unix(2e9, 0)
		if got := Problem(c.login, c.use); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
