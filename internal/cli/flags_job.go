package cli

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/system/version"
)

// chromeFlags say which browser to use.
type chromeFlags struct{ browser.Options }

func (c *chromeFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&c.Path, "browser", "", "Chrome's `path`, or the ws:// address of one that is running")
	flags.BoolVar(&c.Headed, "headed", false, "show the browser's window")
	flags.BoolVar(&c.NoSandbox, "no-sandbox", false, "turn Chrome's sandbox off, as most containers need")
	c.UserAgent = version.UserAgent()
}

// visitFlags say how to reach a site.
type visitFlags struct {
	chromeFlags
	mode    source.Mode
	list    int
	details bool
	delay   time.Duration
	proxies []string
	auth    string
}

func (v *visitFlags) register(flags *pflag.FlagSet) {
	v.chromeFlags.register(flags)
	v.mode = source.Auto
	flags.Var(durationFlag(&v.delay, time.Second), "delay", "the least time between two requests to a host")
	flags.StringVar(&v.UserAgent, "user-agent", v.UserAgent, "the `name` to give; its first word is looked up in robots.txt")
	flags.StringVar(&v.auth, "auth", "", "a login: the `file` that pagedrain auth has written, a cookies.txt, or a cookie extension's JSON")
	flags.StringArrayVar(&v.proxies, "proxy", nil, "an http, https or socks5 proxy's `address`; several are used in turn, one for each list")
}

func (v *visitFlags) registerList(flags *pflag.FlagSet) {
	flags.Var(intFlag(&v.list, 0, 1), "list", "take this one of the lists that inspect shows, in place of the likeliest")
	flags.BoolVar(&v.details, "details", false, "also read each record's own page, with no selectors")
}

func (v *visitFlags) registerMode(flags *pflag.FlagSet) {
	flags.Var(oneOf(&v.mode, source.Auto, source.HTTP, source.API, source.Browser), "mode", "auto, http, api or browser")
}

// job returns the job for a site. A flag outranks the profile, and the profile outranks other settings.
func (v *visitFlags) job(flags *pflag.FlagSet, site profile.Profile) (engine.Job, error) {
	job := engine.Job{Site: site, Mode: v.mode, List: v.list, Delay: v.delay, UserAgent: v.UserAgent}
	if strings.TrimSpace(v.UserAgent) == "" || !httpguts.ValidHeaderFieldValue(v.UserAgent) {
		return job, usage(errors.New("--user-agent must be a name on one line, such as mybot/1.0"))
	}
	if v.list > 0 && (site.Card != "" || site.API != nil) {
		return job, usage(hint.Wrap(fmt.Errorf("the profile %s says which list to read, so --list has nothing to pick", site.Name), "leave out --list, or the profile's card and api"))
	}
	if v.list > 1 && site.Name == profile.NameFor(site.URL[0]) {
		job.Site.Name += "-list-" + strconv.Itoa(v.list) // or its records would replace those of the page's first list
	}
	if v.details && site.Detail == nil {
		job.Site.Detail = &profile.Detail{}
	}
	if site.Mode != "" && !flags.Changed("mode") {
		job.Mode = source.Mode(site.Mode)
	}
	if site.Delay != nil && !flags.Changed("delay") {
		job.Delay = time.Duration(*site.Delay)
	}
	if v.auth != "" && (site.Auth == "" || flags.Changed("auth")) {
		job.Site.Auth = v.auth
		if _, err := login.Read(v.auth); err != nil {
			return job, usage(err)
		}
	}
	proxies := v.proxies
	if len(site.Proxy) > 0 && !flags.Changed("proxy") {
		proxies = site.Proxy
	}
	job.Proxies = make([]*url.URL, len(proxies))
	for i, proxy := range proxies {
		var err error
		if job.Proxies[i], err = route.ParseProxy(proxy); err != nil {
			return job, usage(err)
		}
	}
	return job, nil
}

// limitFlags say how much of a site is read, and how much of it at once.
type limitFlags struct {
	concurrency, maxPages, maxRecords int
	maxTime                           time.Duration
}

func (l *limitFlags) register(flags *pflag.FlagSet) {
	flags.Var(atLeast(&l.concurrency, 1), "concurrency", "how many of a site's requests may be under way at once")
	flags.Var(atLeast(&l.maxPages, 0), "max-pages", "stop a run after this many batches")
	flags.Var(atLeast(&l.maxRecords, 0), "max-records", "stop a run after this many records")
	flags.Var(durationFlag(&l.maxTime, 0), "max-time", "stop a run after this long")
}

func (l *limitFlags) withLimits(job engine.Job) engine.Job {
	job.Concurrency, job.MaxPages, job.MaxRecords, job.MaxTime = l.concurrency, l.maxPages, l.maxRecords, l.maxTime
	return job
}
