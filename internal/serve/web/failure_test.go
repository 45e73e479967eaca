package web

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

func TestAFailedLookAdvisesNoFlagToSomeoneWithoutATerminal(t *testing.T) {
	for _, c := range []struct {
		kind                      cause.Cause
		hint, forAddress, forSite string
	}{
		{cause.RateLimit, "run again later, with a longer --delay", "The site asks for a pause", "The site asks for a pause"},
		{cause.NoList, "leave out --mode api", "Open the address", "If the site has been redesigned"},
		{cause.Shape, "add --mode browser", "Check that the address", "Check that the address"},
		{cause.Browser, "try --no-sandbox", "This is for whoever runs the server: try --no-sandbox.", "This is for whoever"},
		{cause.Proxy, "check the proxy", "Check the proxy.", "Check the proxy."},
	} {
		err := hint.Wrap(c.kind.Errorf("it failed"), c.hint)
		forAddress, forSite := addressFailureOf(err).Advice, siteFailureOf(err).Advice
		if !strings.HasPrefix(forAddress, c.forAddress) || !strings.HasPrefix(forSite, c.forSite) {
			t.Errorf("%s: the advice is %q for an address and %q for a site", c.kind, forAddress, forSite)
		}
	}
}
