package visit

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// Access is what it takes to get to a site's list. All of it is optional.
type Access struct {
	Login    browser.Storage
	LoggedIn string // a selector for something that only a member sees
	Headers  map[string]string
	Steps    []browser.Step
}

// HasLogin reports whether the visitor may be more than a guest.
func (a Access) HasLogin() bool {
	return a.LoggedIn != "" || !login.IsEmpty(a.Login)
}

func accessOf(site profile.Profile) (access Access, err error) {
	access = Access{LoggedIn: site.LoggedIn, Steps: site.Steps(), Headers: map[string]string{}}
	if site.Auth != "" {
		if access.Login, err = login.Read(site.Auth); err != nil {
			return access, err
		}
	}
	for name, value := range site.Headers {
		name = http.CanonicalHeaderKey(name)
		if name == "Cookie" { // Chrome sends only the cookies that it holds, so these join the login
			access.Login.Cookies = append(access.Login.Cookies, cookiesFor(site.Lists(), value)...)
		} else {
			access.Headers[name] = value
		}
	}
	return access, nil
}

// cookiesFor returns the cookies of a Cookie header, once for each host among the addresses.
func cookiesFor(addresses []string, header string) (cookies []browser.Cookie) {
	done := map[string]bool{}
	for _, address := range addresses {
		parsed, err := url.Parse(address)
		if err != nil || done[parsed.Hostname()] {
			continue
		}
		done[parsed.Hostname()] = true
		for pair := range strings.SplitSeq(header, ";") {
			if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
				cookies = append(cookies, browser.Cookie{Name: name, Value: value, Domain: parsed.Hostname(), Path: "/"})
			}
		}
	}
	return cookies
}

// AfterSteps takes the profile's steps in Chrome, and returns a session whose login is what they have left there.
// It is for reading other pages than the list's, such as detail pages, on which the steps cannot be taken.
func (v *Visit) AfterSteps(ctx context.Context) (*Session, error) {
	if len(v.Steps) == 0 {
		return v.NewSession(), nil
	}
	tab, err := v.NewSession().Open(ctx, v.Address, SkipImages)
	if err != nil {
		return nil, err
	}
	defer tab.Close()
	if err := tab.TakeSteps(ctx); err != nil {
		return nil, err
	}
	arrived := *v
	if arrived.Login, err = tab.chrome.Storage(ctx); err != nil {
		return nil, tab.Explain(err)
	}
	arrived.client = v.client.WithLogin(login.Cookies(arrived.Login))
	return arrived.NewSession(), nil
}
