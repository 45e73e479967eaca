package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
	"github.com/pagedrain/pagedrain/internal/system/version"
)

// A parsedFlag is a flag with a parser of our own.
type parsedFlag[T any] struct {
	value *T
	kind  string
	parse func(string) (T, error)
}

func (c parsedFlag[T]) Type() string { return c.kind }

// String is empty for no value, so that the help names no default.
func (c parsedFlag[T]) String() string {
	if reflect.ValueOf(*c.value).IsZero() {
		return ""
	}
	return fmt.Sprint(*c.value)
}

func (c parsedFlag[T]) Set(text string) (err error) {
	*c.value, err = c.parse(text)
	return err
}

// oneOf is a flag that takes one of some words. The first is its default.
func oneOf[T ~string](value *T, words ...T) pflag.Value {
	*value = words[0]
	return withCompletions(parsedFlag[T]{value, "word", wordIn(words)}, words)
}

func wordIn[T ~string](words []T) func(string) (T, error) {
	return func(text string) (T, error) {
		if !slices.Contains(words, T(text)) {
			return words[0], fmt.Errorf("%q is none of %s", text, words)
		}
		return T(text), nil
	}
}

// listOf is a flag that takes values with commas between them, and may be given several times.
func listOf[T any](values *[]T, kind string, parse func(string) (T, error)) pflag.Value {
	return parsedFlag[[]T]{values, kind, func(text string) ([]T, error) {
		for part := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(part))
			if err != nil {
				return nil, err
			}
			*values = append(*values, value)
		}
		return *values, nil
	}}
}

// atLeast is a flag for a whole number, whose default is its minimum.
func atLeast(value *int, minimum int) pflag.Value { return intFlag(value, minimum, minimum) }

func intFlag(value *int, initial, minimum int) pflag.Value {
	*value = initial
	return parsedFlag[int]{value, "n", func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < minimum {
			return minimum, fmt.Errorf("%q is not a whole number from %d up", text, minimum)
		}
		return n, nil
	}}
}

func duration(value *time.Duration, initial time.Duration) pflag.Value {
	*value = initial
	return parsedFlag[time.Duration]{value, "time", schedule.ParseDuration}
}

func databaseFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "db", "pagedrain.db", "a SQLite `file`, a postgres:// address, or :memory:")
}

func reportFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "report", "", "write a report to this `file`, one JSON object for each site")
}

func checkReport(path string) error {
	if path == "" || path == "-" {
		return nil
	}
	return usage(hint.Wrap(export.CheckWritable(path), "give --report a file in a folder that you can write to"))
}

// refuseOverwrite returns a usage error if an output would replace an input, such as the database or a profile.
func refuseOverwrite(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		for _, path := range inputs {
			if output != "" && isSameFile(output, path) {
				return usage(hint.Wrap(fmt.Errorf("writing to %s would destroy %s, which this command reads", output, path), "write to another file"))
			}
		}
	}
	return nil
}

// isSameFile reports whether two paths name one file, which need not exist yet.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	bothExist := errA == nil && errB == nil
	return filepath.Clean(a) == filepath.Clean(b) || bothExist && os.SameFile(infoA, infoB)
}

func forceFlag(command *cobra.Command, force *bool) {
	command.Flags().BoolVar(force, "force", false, "publish this once, whatever the gate says")
}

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
	delay   time.Duration
	proxies []string
	auth    string
}

func (v *visitFlags) register(flags *pflag.FlagSet) {
	v.chromeFlags.register(flags)
	v.mode = source.Auto
	flags.Var(duration(&v.delay, time.Second), "delay", "the least time between two requests to a host")
	flags.StringVar(&v.UserAgent, "user-agent", v.UserAgent, "the `name` to give; its first word is looked up in robots.txt")
	flags.StringVar(&v.auth, "auth", "", "a login: the `file` that pagedrain auth has written, or a cookies.txt")
	flags.StringArrayVar(&v.proxies, "proxy", nil, "an http, https or socks5 proxy's `address`; several are used in turn, one for each list")
}

func (v *visitFlags) registerList(flags *pflag.FlagSet) {
	flags.Var(intFlag(&v.list, 0, 1), "list", "take this one of the lists that inspect shows, in place of the likeliest")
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
	flags.Var(duration(&l.maxTime, 0), "max-time", "stop a run after this long")
}

func (l *limitFlags) limit(job engine.Job) engine.Job {
	job.Concurrency, job.MaxPages, job.MaxRecords, job.MaxTime = l.concurrency, l.maxPages, l.maxRecords, l.maxTime
	return job
}

// needs checks the number of a command's arguments. maxArgs is -1 for any number, and what describes them in the error.
func needs(minArgs, maxArgs int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < minArgs || maxArgs >= 0 && len(args) > maxArgs {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}
