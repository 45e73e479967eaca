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

// A jar keeps cookies exactly as servers wrote them, whereas net/http drops or rewrites values that have quotes, commas
// or spaces. Unlike a browser, it keeps ports apart (except 80 and 443), since another port may be someone else's
// service.
type jar struct {
	mu     sync.Mutex
	byPort map[string]portJars // "" is the scheme's default port
}

type portJars struct {
	live    *cookiejar.Jar
	everSet *cookiejar.Jar // also has the cookies that were deleted or have expired
}

// store saves the cookies that a response sets.
func (j *jar) store(from target, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, ok := strings.Cut(pair, "=")
		cookie, err := http.ParseSetCookie("name=value;" + attributes) // only the attributes: net/http may refuse the real pair
		if !ok || err != nil || strings.TrimSpace(name) == "" {
			continue
		}
		cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
		j.mu.Lock()
		jars := j.jarsFor(from)
		jars.live.SetCookies(from.url, []*http.Cookie{cookie})
		cookie.MaxAge, cookie.Expires = 0, time.Time{}
		jars.everSet.SetCookies(from.url, []*http.Cookie{cookie})
		j.mu.Unlock()
	}
}

// header returns the Cookie header to send. It starts from given, the header that the request came with, and applies
// what the server has set or deleted since.
func (j *jar) header(to target, given string) string {
	j.mu.Lock()
	jars := j.jarsFor(to)
	live, everSet := jars.live.Cookies(to.url), jars.everSet.Cookies(to.url)
	j.mu.Unlock()
	if len(everSet) == 0 {
		return given
	}
	var pairs []string
	for pair := range strings.SplitSeq(given, ";") {
		name, _, _ := strings.Cut(pair, "=")
		named := func(c *http.Cookie) bool { return c.Name == strings.TrimSpace(name) }
		if i := slices.IndexFunc(live, named); i >= 0 {
			pairs = append(pairs, name+"="+live[i].Value)
			live = slices.Delete(live, i, i+1)
		} else if strings.TrimSpace(pair) != "" && !slices.ContainsFunc(everSet, named) {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range live {
		pairs = append(pairs, " "+cookie.Name+"="+cookie.Value)
	}
	return strings.TrimSpace(strings.Join(pairs, ";"))
}

func (j *jar) jarsFor(t target) portJars {
	port := t.url.Port()
	if port == defaultPorts[t.url.Scheme] {
		port = ""
	}
	if j.byPort == nil {
		j.byPort = map[string]portJars{}
	}
	if _, ok := j.byPort[port]; !ok {
		j.byPort[port] = portJars{newCookieJar(), newCookieJar()}
	}
	return j.byPort[port]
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

// withLogin adds a login's cookies to a Cookie header. Cookies that the header already has are newer, and win.
func withLogin(given string, login []*http.Cookie) string {
	header := given
	for _, cookie := range login {
		if !strings.Contains(";"+strings.ReplaceAll(given, "; ", ";"), ";"+cookie.Name+"=") {
			header += "; " + cookie.Name + "=" + cookie.Value
		}
	}
	return strings.TrimPrefix(header, "; ")
}

func newCookieJar() *cookiejar.Jar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return jar
}
