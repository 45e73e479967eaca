package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"
)

// A jar keeps cookies as servers wrote them: net/http drops or rewrites values with quotes, commas or spaces.
// Unlike a browser it keeps ports apart, but for 80 and 443, since another port may be another's service.
type jar struct {
	mu      sync.Mutex
	shelves map[string]shelf // by port
}

type shelf struct {
	live *cookiejar.Jar
	seen *cookiejar.Jar // with those that were deleted or have expired
}

// store takes the cookies that an answer sets.
func (j *jar) store(from target, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, ok := strings.Cut(pair, "=")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if !ok || err != nil || strings.TrimSpace(name) == "" {
			continue
		}
		cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
		j.mu.Lock()
		shelf := j.shelf(from)
		shelf.live.SetCookies(from.url, []*http.Cookie{cookie})
		cookie.MaxAge, cookie.Expires = 0, time.Time{}
		shelf.seen.SetCookies(from.url, []*http.Cookie{cookie})
		j.mu.Unlock()
	}
}

// header returns a request's own Cookie header, brought up to date with what the server has set and deleted.
func (j *jar) header(to target, own string) string {
	j.mu.Lock()
	shelf := j.shelf(to)
	live, seen := shelf.live.Cookies(to.url), shelf.seen.Cookies(to.url)
	j.mu.Unlock()
	if len(seen) == 0 {
		return own
	}
	var pairs []string
	for pair := range strings.SplitSeq(own, ";") {
		name, _, _ := strings.Cut(pair, "=")
		named := func(c *http.Cookie) bool { return c.Name == strings.TrimSpace(name) }
		if i := slices.IndexFunc(live, named); i >= 0 {
			pairs = append(pairs, name+"="+live[i].Value)
			live = slices.Delete(live, i, i+1)
		} else if strings.TrimSpace(pair) != "" && !slices.ContainsFunc(seen, named) {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range live {
		pairs = append(pairs, " "+cookie.Name+"="+cookie.Value)
	}
	return strings.TrimSpace(strings.Join(pairs, ";"))
}

func (j *jar) shelf(t target) shelf {
	port := t.url.Port()
	if port == defaultPorts[t.url.Scheme] {
		port = ""
	}
	if j.shelves == nil {
		j.shelves = map[string]shelf{}
	}
	if _, ok := j.shelves[port]; !ok {
		j.shelves[port] = shelf{newCookieJar(), newCookieJar()}
	}
	return j.shelves[port]
}

func loginJar(cookies []*http.Cookie) *cookiejar.Jar {
	jar := newCookieJar()
	for _, given := range cookies {
		cookie := *given
		host, withSubdomains := strings.CutPrefix(cookie.Domain, ".")
		if !withSubdomains {
			cookie.Domain = ""
		}
		jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{&cookie})
	}
	return jar
}

// withLogin adds a login's cookies to a Cookie header. Those that it has are newer.
func withLogin(own string, login []*http.Cookie) string {
	header := own
	for _, cookie := range login {
		if !strings.Contains(";"+strings.ReplaceAll(own, "; ", ";"), ";"+cookie.Name+"=") {
			header += "; " + cookie.Name + "=" + cookie.Value
		}
	}
	return strings.TrimPrefix(header, "; ")
}

func newCookieJar() *cookiejar.Jar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return jar
}
