package runner

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// DefaultDelay is the least time between two requests to a host, unless another is asked for.
const DefaultDelay = time.Second

// Modes are those that can be asked for. The first is the default.
var Modes = []source.Mode{source.Auto, source.HTTP, source.API, source.Browser}

// Settings say how to reach a site. Those that are set outrank its profile.
type Settings struct {
	Mode      source.Mode
	List      int
	Details   bool
	Auth      string
	Files     string
	Proxies   []string
	Delay     *time.Duration
	UserAgent string // must be set
}

// Job returns the job for a site, or the mistake in the settings.
func (s Settings) Job(site profile.Profile) (engine.Job, error) {
	if err := s.check(site); err != nil {
		return engine.Job{}, err
	}
	if s.List > 1 && site.Name == profile.NameFor(site.URL[0]) {
		site.Name += "-list-" + strconv.Itoa(s.List) // or its records would replace those of the page's first list
	}
	if s.Details && site.Detail == nil {
		site.Detail = &profile.Detail{}
	}
	site.Auth, site.Files = cmp.Or(s.Auth, site.Auth), cmp.Or(s.Files, site.Files)
	job := engine.Job{
		Site: site, Mode: cmp.Or(s.Mode, source.Mode(site.Mode), source.Auto), List: s.List, Details: s.Details, UserAgent: s.UserAgent,
		Delay: *cmp.Or(s.Delay, (*time.Duration)(site.Delay), new(DefaultDelay)),
	}
	proxies := s.Proxies
	if len(proxies) == 0 {
		proxies = site.Proxy
	}
	job.Proxies = make([]*url.URL, len(proxies))
	for i, proxy := range proxies {
		var err error
		if job.Proxies[i], err = route.ParseProxy(proxy); err != nil {
			return job, err
		}
	}
	return job, nil
}

func (s Settings) check(site profile.Profile) error {
	if err := CheckUserAgent(s.UserAgent); err != nil {
		return err
	}
	if s.Mode != "" && !slices.Contains(Modes, s.Mode) {
		return fmt.Errorf("the mode %q is none of %s", s.Mode, Modes)
	}
	if s.List > 0 && (site.Card != "" || site.API != nil) {
		return hint.Wrap(fmt.Errorf("the profile %s says which list to read, so %s has nothing to pick", site.Name, hint.List),
			"leave out "+hint.List+", or the profile's card and api")
	}
	if s.Auth == "" {
		return nil
	}
	_, err := login.Read(s.Auth)
	return err
}

// CheckUserAgent returns an error for a name that cannot be sent as the User-Agent.
func CheckUserAgent(name string) error {
	if strings.TrimSpace(name) == "" || !httpguts.ValidHeaderFieldValue(name) {
		return errors.New(hint.UserAgent + " must be a name on one line, such as mybot/1.0")
	}
	return nil
}
