package message_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func response(header, value, body string) message.Response {
	return message.Response{URL: "https://me:pw@shop.test/a?token=hush", Status: 200, Header: http.Header{header: {value}}, Body: []byte(body)}
}

func TestText(t *testing.T) {
	long := "<script>" + strings.Repeat(" ", 2000) + "</script>"
	for _, c := range []struct{ name, contentType, body, want string }{
		{"mark before header", "text/html; charset=iso-8859-1", "\ufeffé", "é"},
		{"UTF-16", "text/html", "\xff\xfe\xe9\x00", "é"},
		{"header before meta", "text/html; charset=windows-1251", "<meta charset=utf-8>\xe4\xe0", "да"},
		{"meta", "text/html", "<meta charset=shift_jis>\x93\xfa\x96\x7b", "日本"},
		{"late meta", "text/html", long + `<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">` + "\xe4\xe0", "да"},
		{"late UTF-8", "text/html", long + "é", "é"},
		{"undeclared Latin-1", "text/html", "caf\xe9 \x80", "café €"},
		{"JSON in UTF-8 under a wrong header", "application/json; charset=ISO-8859-1", `)]}'["café"]`, `["café"]`},
		{"JSON sent as a page", "text/html; charset=windows-1251", `["да"]`, `["да"]`},
		{"JSON in the header's charset", "application/json; charset=windows-1251", "[\"\xe4\xe0\"]", `["да"]`},
		{"JSON in UTF-16", "application/json; charset=utf-16le", "[\x001\x00]\x00", "[1]"},
		{"a page under a wrong header", "text/html; charset=iso-8859-1", "<p>é", "Ã©"},
		{"UTF-8 with a cut letter", "application/json", `["` + long + "Köln café \xc3\"]", "Köln café \ufffd\"]"},
	} {
		if got := response("Content-Type", c.contentType, c.body).Text(); !strings.HasSuffix(got, c.want) || strings.Contains(got, "\ufeff") {
			t.Errorf("%s: got …%q, want …%q", c.name, got[max(0, len(got)-30):], c.want)
		}
	}
}

func TestLink(t *testing.T) {
	for header, want := range map[string]string{
		`</1>; rel="prev", </3?a=1,2>; rel="next"`: "/3?a=1,2",
		`</3>;REL=Next`: "/3",
		`</3>; title="a, b; rel=x"; rel="last next"`:        "/3",
		`</1>; title="</2>; rel=next"; rel="prev"`:          "",
		`</1>; rel="prev"; rel="next", </2>; rel=nexts`:     "",
		`</3>; crossorigin; rel = "ne\xt"`:                  "/3",
		`</9>; rel=next; anchor="/reviews", </3>; rel=next`: "/3",
		`</3>; anchor="https://shop.test/a#list"; rel=next`: "/3",
	} {
		if got := response("Link", header, "").Link("next"); got != want {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}

func TestCauses(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   cause.Cause
	}{
		{400, "", cause.Refused}, {403, "", cause.Auth}, {404, "", cause.NotFound}, {407, "", cause.Proxy}, {429, "", cause.RateLimit},
		{503, "", cause.Server}, {503, "<title>Just a moment...</title>", cause.Challenge},
		{200, "Back soon", cause.Shape}, {200, `<input name=p type="password">`, cause.Auth}, {200, "Verify you are human", cause.Challenge},
	} {
		r := response("Server", "", c.body)
		r.Status = c.status
		err := r.Err()
		if (err == nil) != (c.status == 200) {
			t.Errorf("%d gives %v", c.status, err)
		}
		if err == nil {
			err = r.NotTheList("no cards")
		}
		if cause.Of(err) != c.want || hint.Of(err) == "" || !strings.HasPrefix(err.Error(), "https://shop.test/a ") {
			t.Errorf("%d %s: got %s: %v", c.status, c.body, cause.Of(err), err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 2, 3, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "0.5": time.Second / 2, "-1": 0, "NaN": 0, "soon": 0, "1e99": 365 * 24 * time.Hour,
		"Wed, 02 Jan 2030 03:01:00 GMT": time.Minute, "Wed, 02 Jan 2030 02:00:00 GMT": 0,
		"Wednesday, 02-Jan-30 03:01:00 GMT": time.Minute, "Wed Jan  2 03:01:00 2030": time.Minute,
		"Wed, 2 Jan 2030 04:01:00 +0100": time.Minute, strings.Repeat("9", 400): 365 * 24 * time.Hour,
	} {
		if got := response("Retry-After", value, "").RetryAfter(now); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}

func TestDownload(t *testing.T) {
	for contentType, want := range map[string]bool{"Text/HTML; charset=utf-8": false, "application/xhtml+xml": false, "application/pdf": true, "": true} {
		if got := response("Content-Type", contentType, "%PDF-1.7").IsDownload(); got != want {
			t.Errorf("%q: got %t", contentType, got)
		}
	}
	if !response("Content-Disposition", "attachment; filename=a.html", "<html>").IsDownload() {
		t.Error("an attachment is taken for a page")
	}
}

func TestOrigin(t *testing.T) {
	for address, want := range map[string]string{
		"https://Shop.test:443/a": "https://shop.test", "http://me@shop.test:8080?a": "http://shop.test:8080", "http://shop.test:443": "http://shop.test:443",
	} {
		if got := message.Origin(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestAnyBodyGivesValidText(t *testing.T) {
	pieces := []string{"a", "é", "\xff", "\xfe", "\xc3", "\x00", "\ufeff", "<meta charset=", "utf-16", "gbk", "utf-8", ">", "\x1b$B"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		body := ""
		for range random.IntN(8) {
			body += pieces[random.IntN(len(pieces))]
		}
		if got := response("Content-Type", "text/html", body).Text(); !utf8.ValidString(got) {
			t.Fatalf("%q is read as %q", body, got)
		}
	}
}

func TestSite(t *testing.T) {
	for address, want := range map[string]string{
		"https://api.Shop.co.uk:8443/hats": "shop.co.uk",
		"https://www.shop.test/":           "shop.test",
		"https://hats.github.io/":          "hats.github.io",
		"http://127.0.0.1:8080/":           "127.0.0.1",
		"http://[::1]:8080/":               "::1",
		"http://localhost/":                "localhost",
		"http://%zz/":                      "",
	} {
		if got := message.Site(address); got != want {
			t.Errorf("Site(%q) = %q, want %q", address, got, want)
		}
	}
}
