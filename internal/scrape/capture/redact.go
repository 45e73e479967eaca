package capture

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Redact puts placeholders where the capture has secrets. The bodies of answers are slow to search, and are
// left as they are unless they are to be shown.
func (c *Capture) Redact(bodies bool) {
	r := newRedactor(c, secret.Scrubber{})
	calls := make([]netcapture.Call, len(c.Calls))
	for i, call := range c.Calls {
		calls[i] = r.call(call, bodies)
	}
	c.Calls = calls
	c.Address = PublicAddress(c.Address)
	c.Why = r.Scrub(c.Why)
	for _, lines := range [][]string{c.Evidence, c.Rivals} {
		for i, line := range lines {
			lines[i] = r.Scrub(line)
		}
	}
	for address := range c.Session {
		c.Session[address] = secret.Placeholder
	}
	c.Recipe = c.PublicRecipe()
}

// A redactor takes secrets out of calls. It spares cursors and other paging values, which look just as random:
// without them, a HAR file would no longer show how its list pages.
type redactor struct {
	secret.Scrubber
	pagingValues map[string]bool
	// hide swaps the paging values for markers before a text is scrubbed, and show swaps them back.
	hide, show *strings.Replacer
}

// newRedactor returns a redactor for the secrets in a capture, and for those that the scrubber already knows.
func newRedactor(c *Capture, known secret.Scrubber) *redactor {
	r := &redactor{Scrubber: known, pagingValues: pagingValuesOf(c.feed)}
	for _, value := range c.Session {
		r.Learn(value)
	}
	for _, call := range c.Calls {
		r.LearnFrom(infer.Request(call))
		r.LearnCookies(call.Header)
	}
	var hide, show []string
	for i, value := range slices.SortedFunc(maps.Keys(r.pagingValues), func(a, b string) int { return len(b) - len(a) }) {
		for j, spelling := range []string{value, url.QueryEscape(value)} {
			marker := "\x00" + strconv.Itoa(2*i+j) + "\x00place\x00" // nothing takes this for a secret
			hide, show = append(hide, spelling, marker), append(show, marker, spelling)
		}
	}
	r.hide, r.show = strings.NewReplacer(hide...), strings.NewReplacer(show...)
	return r
}

// pagingValuesOf returns the cursors and the like that the feed's calls were paged by.
func pagingValuesOf(feed *infer.Feed) map[string]bool {
	const minLength = 8 // a shorter one may be part of a secret by chance
	pagingValues := map[string]bool{}
	if feed == nil {
		return pagingValues
	}
	latest := leaf.Index(leaf.Of(feed.Recipe.Request))
	for _, call := range feed.Calls {
		for _, carry := range feed.Recipe.Carried {
			if value := carry.Take(call.Answer); carry.At != leaf.URL && len(value) >= minLength {
				pagingValues[value] = true
			}
		}
		for address, l := range leaf.Index(leaf.Of(call.Request)) {
			overlaps := func(at string) bool { return leaf.Overlap(address, at) }
			isSession := slices.ContainsFunc(feed.Recipe.Session, overlaps) || slices.ContainsFunc(feed.SuspectHeaders, overlaps)
			isPosition := feed.Recipe.IsPaging(address) && !isSession && l.Value != latest[address].Value
			isPlainValue := !l.Piece && !l.IsWholePart() && !jsonpath.Valid(l.Value)
			if isPosition && isPlainValue && len(l.Value) >= minLength {
				pagingValues[l.Value] = true
			}
		}
	}
	return pagingValues
}

var barePlaceholder = regexp.MustCompile(`([:,\[]\s*)` + secret.Placeholder + `(\s*[,}\]])`)

func (r *redactor) text(text string) string {
	scrubbed := r.show.Replace(r.Scrub(r.hide.Replace(text)))
	if scrubbed != text && jsonpath.Valid(text) && !jsonpath.Valid(scrubbed) { // the placeholder has replaced a number, and needs quotes
		return barePlaceholder.ReplaceAllString(scrubbed, `$1"`+secret.Placeholder+`"$2`)
	}
	return scrubbed
}

var userInfo = regexp.MustCompile(`^(\w+://)[^/?#]*@`)

// redactByName replaces the values that have a secret's name, however short or odd they are.
func (r *redactor) redactByName(request message.Request) message.Request {
	return leaf.SetEach(request, secret.Placeholder, func(l leaf.Leaf) bool {
		isValue := !l.Piece && !leaf.Within(l.Address, "path") && gjson.Parse(l.Value).Type != gjson.JSON
		return isValue && r.isSecret(l.Name, l.Value)
	})
}

func (r *redactor) isSecret(name, value string) bool {
	isForPaging := secret.IsPagingName(name) || r.pagingValues[value]
	isFlag := len(value) <= 1 || value == "true" || value == "false"
	return secret.IsSecretName(name) && !isForPaging && !isFlag
}

func (r *redactor) call(call netcapture.Call, bodies bool) netcapture.Call {
	request := r.redactByName(message.Request{
		URL: userInfo.ReplaceAllString(call.URL, "$1"), Body: string(call.RequestBody),
		Headers: map[string]string{"Content-Type": call.RequestHeader.Get("Content-Type")},
	})
	call.URL = r.text(request.URL)
	call.RequestBody = []byte(r.text(request.Body))
	call.Failure = r.text(call.Failure)
	call.RequestHeader, call.Header = r.header(call.RequestHeader), r.header(call.Header)
	if bodies && !binaryType.MatchString(call.Header.Get("Content-Type")) {
		call.Body = []byte(r.text(string(call.Body)))
	}
	return call
}

var (
	binaryType  = regexp.MustCompile(`^(image|font|audio|video)/`)
	cookieValue = regexp.MustCompile(`=[^;]*`)
)

func (r *redactor) header(header http.Header) http.Header {
	header = header.Clone()
	for name, values := range header {
		for i, value := range values {
			switch {
			case name == "Cookie":
				values[i] = cookieValue.ReplaceAllString(value, "="+secret.Placeholder)
			case name == "Set-Cookie":
				cookie, _, _ := strings.Cut(value, "=")
				values[i] = cookie + "=" + secret.Placeholder
			case r.isSecret(name, value) && !strings.HasPrefix(name, "Access-Control-"):
				values[i] = secret.Placeholder
			default:
				values[i] = r.text(value)
			}
		}
	}
	return header
}

// PublicRecipe returns the recipe as it may be stored: the addresses of the page in it have no secrets either.
func (c *Capture) PublicRecipe() *recipe.Recipe {
	if c.Recipe == nil {
		return nil
	}
	public := c.Recipe.Clone()
	public.URL = userInfo.ReplaceAllString(public.URL, "$1")
	public.Base = PublicAddress(public.Base)
	if referer, sent := public.Headers["Referer"]; sent {
		public.Headers["Referer"] = PublicAddress(referer)
	}
	return &public
}

// PublicAddress returns the address of a page without the values that have a secret's name.
// A value that only looks like a secret stays, as it may say which page this is.
func PublicAddress(address string) string {
	return new(redactor).redactByName(message.Request{URL: userInfo.ReplaceAllString(address, "$1")}).URL
}
