package cli

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/runner"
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
	flags.Var(durationFlag(&v.delay, runner.DefaultDelay), "delay", "the least time between two requests to a host")
	flags.StringVar(&v.UserAgent, "user-agent", v.UserAgent, "the `name` to give; its first word is looked up in robots.txt")
	flags.StringVar(&v.auth, "auth", "", "a login: the `file` that pagedrain auth has written, a cookies.txt, or a cookie extension's JSON")
	flags.StringArrayVar(&v.proxies, "proxy", nil, "an http, https or socks5 proxy's `address`; several are used in turn, one for each list")
}

func (v *visitFlags) registerList(flags *pflag.FlagSet) {
	flags.Var(intFlag(&v.list, 0, 1), "list", "take this one of the lists that inspect shows, in place of the likeliest")
	flags.BoolVar(&v.details, "details", false, "also read each record's own page, with no selectors")
}

func (v *visitFlags) registerMode(flags *pflag.FlagSet) {
	flags.Var(oneOf(&v.mode, runner.Modes...), "mode", "auto, http, api or browser")
}

// settings returns those of the flags that apply to a site. A flag outranks the profile, and the profile outranks
// variables and the settings file.
func (v *visitFlags) settings(flags *pflag.FlagSet, site profile.Profile) runner.Settings {
	s := runner.Settings{List: v.list, Details: v.details, UserAgent: v.UserAgent}
	if site.Mode == "" || flags.Changed("mode") {
		s.Mode = v.mode
	}
	if site.Delay == nil || flags.Changed("delay") {
		s.Delay = &v.delay
	}
	if site.Auth == "" || flags.Changed("auth") {
		s.Auth = v.auth
	}
	if len(site.Proxy) == 0 || flags.Changed("proxy") {
		s.Proxies = v.proxies
	}
	return s
}

// job returns the job for a site.
func (v *visitFlags) job(flags *pflag.FlagSet, site profile.Profile) (engine.Job, error) {
	job, err := v.settings(flags, site).Job(site)
	return job, usage(err)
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
