package login

import (
	"cmp"
	"strings"

	"github.com/pagedrain/pagedrain/browser"
)

// An exportedCookie is an entry of the JSON array that Cookie-Editor, EditThisCookie and the like export, in the form
// of the browsers' cookies API. The arrays that Puppeteer and Selenium write differ from it only in their expiry.
type exportedCookie struct {
	browser.Cookie
	HostOnly       *bool   `json:"hostOnly"`
	ExpirationDate float64 `json:"expirationDate"`
	Expiry         float64 `json:"expiry"` // Selenium's
}

// sameSiteValues leaves out "unspecified", for which a storage state has no word.
var sameSiteValues = map[string]string{"no_restriction": "None", "none": "None", "lax": "Lax", "strict": "Strict"}

func (e exportedCookie) cookie() browser.Cookie {
	c := e.Cookie
	c.Expires, c.SameSite = cmp.Or(e.ExpirationDate, e.Expiry, c.Expires), sameSiteValues[strings.ToLower(c.SameSite)]
	const maxSeconds = 1e11 // a later time than the year 5000 is one in milliseconds
	if cmp.Or(e.ExpirationDate, e.Expiry) > maxSeconds {
		c.Expires /= 1000
	}
	if e.HostOnly != nil && c.Domain != "" {
		c.Domain = strings.TrimPrefix(c.Domain, ".")
		if !*e.HostOnly {
			c.Domain = "." + c.Domain
		}
	}
	return c
}
